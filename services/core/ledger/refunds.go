package ledger

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Refund is an entry by which staff added credits after a void. If it made up for the void, undoing that would count them twice.
type Refund struct {
	model.Entry
	Name string // the student's
}

// RefundPrefix begins each Refund.Field.
const RefundPrefix = "take_back_"

// Field names the box that is ticked to take the refund back.
func (r Refund) Field() string {
	return fmt.Sprintf("%s%d_%s_%d", RefundPrefix, r.StudentID, r.Day, r.Seq)
}

// Refunds are the refunds that one reversal concerns. As an error, they ask staff which to take back.
type Refunds []Refund

// RefundsAfter lists the credits that staff added to a student's ledger after any of some voids, and that still count.
// It looks at every day, since the form that adds credits offers today.
func RefundsAfter(student model.Student, entries, voids []model.Entry) (refunds Refunds) {
	cancelled := model.VoidEntries(entries)
	for _, entry := range entries {
		if entry.Kind != scoring.Adjustment || entry.Score <= 0 || entry.VoidedIn(cancelled) {
			continue
		}
		// The entry may be the copy that a reversed ruling made, whose time says nothing.
		isRefund := func(added model.Entry) bool {
			original := added == entry || entry.Source == model.FromRuling &&
				added.Day == entry.Day && added.MadeAt == entry.MadeAt && added.Score == entry.Score && added.Kind == entry.Kind
			return original && added.Source == model.FromCorrection &&
				slices.ContainsFunc(voids, func(void model.Entry) bool { return follows(added, void) })
		}
		if slices.ContainsFunc(entries, isRefund) {
			refunds = append(refunds, Refund{Entry: entry, Name: student.Name})
		}
	}
	return refunds
}

func follows(entry, earlier model.Entry) bool {
	if entry.Day == earlier.Day {
		return entry.Seq > earlier.Seq
	}
	return entry.StoredAt >= earlier.StoredAt
}

// Digest covers the refunds as staff are shown them.
func (all Refunds) Digest() confirm.Digest {
	fields := make([]string, len(all))
	for i, refund := range all {
		fields[i] = refund.Field()
	}
	return confirm.DigestOf(fields)
}

func (all Refunds) Error() string { return all.Unwrap().Error() }

// Unwrap makes the question a problem like any other.
func (Refunds) Unwrap() error { return problem.New(problem.Conflict, "refunds_unsettled") }

// TakeBack returns the voids of the refunds that a form has ticked. Unless the form confirms these very refunds, it returns them as its
// error.
func (all Refunds) TakeBack(form map[string]string, staffID int64, reason string, now time.Time) (voids []Draft, err error) {
	if len(all) > 0 && confirm.To(confirm.Digest(form[confirm.Field])).Check(all.Digest()) != nil {
		return nil, all
	}
	for _, refund := range all {
		if form[refund.Field()] != "" {
			voids = append(voids, Draft{Entry: model.Entry{
				Entry:     scoring.Entry{Day: refund.Day, Kind: scoring.Void, Voids: refund.Seq},
				StudentID: refund.StudentID, MadeAt: now.UnixMilli(), Source: model.FromCorrection, StaffID: staffID, Reason: reason,
			}})
		}
	}
	return voids, nil
}

// AuditTakenBack logs the voids that TakeBack returned, as if staff had made each on the student's page.
func AuditTakenBack(ctx context.Context, tx *store.Tx, actor access.Actor, campaignID int64, now time.Time, voids []Draft) error {
	for _, void := range voids {
		entry := actor.AuditEntry(now, "correct_void", campaignID, fmt.Sprintf("%s #%d", void.Day, void.Voids+1))
		entry.StudentID = void.StudentID
		if err := tx.AuditWithReason(ctx, entry, void.Reason); err != nil {
			return fmt.Errorf("auditing a refund that was taken back: %w", err)
		}
	}
	return nil
}
