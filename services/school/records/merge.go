package records

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Merger describes the effect of merging two records of one child.
type Merger struct {
	From, Into Summary
	Result     Summary
	added      []model.Entry // From's ledger entries, as they will be appended to Into's
}

// Digest covers the three records as the preview shows them.
func (m Merger) Digest() confirm.Digest {
	return confirm.DigestOf(m.From.digest(), m.Into.digest(), m.Result.digest())
}

func (r Summary) digest() confirm.Digest {
	s := r.Student
	return confirm.DigestOf(
		SeatDigest(s), s.PublicName, s.Disqualified, s.SignedInAt != 0, r.History.CheckedDays, r.History.Overall, len(r.Claims), r.Balance(),
	)
}

// SeatDigest covers a student's ID, school, class, number and name.
func SeatDigest(s model.Student) confirm.Digest {
	return confirm.DigestOf(s.ID, s.School, s.Class, s.Number, s.Name)
}

// PreviewMerge says what Merge would do, or that a freeze or an invalid choice forbids it.
func (s *Service) PreviewMerge(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, fromID, intoID int64,
) (Merger, error) {
	return s.planMerger(ctx, s.DB.Queries, actor, campaign, fromID, intoID)
}

// Merge combines two records into one. The result has the name and class of intoID, each day's best score, and the claims and sign-in
// codes of both.
func (s *Service) Merge(ctx context.Context, actor access.Actor, campaignID, fromID, intoID int64, answer confirm.Answer) error {
	if _, err := actor.Student(ctx, s.DB.Queries, access.Teacher, campaignID, fromID); err != nil {
		return err
	}
	return s.Editor.Edit(ctx, campaigns.Edit{CampaignID: campaignID, Actor: actor, Roster: true}, func(tx *campaigns.EditTx) error {
		tx.SkipAudit = true // MergeIn writes the audit entry
		return s.MergeIn(ctx, tx.Tx, actor, tx.Campaign, fromID, intoID, answer)
	})
}

// MergeIn is Merge inside an open edit of the campaign.
func (s *Service) MergeIn(
	ctx context.Context, tx *store.Tx, actor access.Actor, campaign *model.Campaign, fromID, intoID int64, answer confirm.Answer,
) error {
	if _, err := tx.LockStudents(ctx, fromID, intoID); err != nil {
		return err
	}
	m, err := s.planMerger(ctx, tx.Queries, actor, campaign, fromID, intoID)
	if err != nil {
		return err
	}
	if err := answer.Check(m.Digest()); err != nil {
		return err
	}
	from, into := m.From.Student, m.Result.Student
	if err := rankings.HoldClasses(ctx, tx, campaign, s.Now(), from, into); err != nil {
		return err
	}
	if err := tx.AddEntries(ctx, campaign.ID, m.added); err != nil {
		return fmt.Errorf("copying the ledger: %w", err)
	}
	if err := tx.MergeStudents(ctx, from, into, s.Now().UnixMilli()); err != nil {
		return fmt.Errorf("merging the students: %w", err)
	}
	return tx.Audit(ctx, actor.StudentAuditEntry(s.Now(), "record_merge", into, place(from)+" → "+place(into)))
}

func (s *Service) planMerger(
	ctx context.Context, q store.Queries, actor access.Actor, campaign *model.Campaign, fromID, intoID int64,
) (m Merger, err error) {
	if m.From, err = s.summary(ctx, q, actor, campaign, fromID); err != nil {
		return m, err
	}
	m.Into, err = s.summary(ctx, q, actor, campaign, intoID)
	from, into := m.From.Student, m.Into.Student
	switch {
	case problem.Is(err, problem.NotFound) || fromID == intoID:
		return m, problem.New(problem.Invalid, "record_merge_target")
	case err != nil:
		return m, err
	case from.SchoolID != into.SchoolID && campaign.FrozenBy(s.Now()) && campaigns.Editable(campaign): // final results have their own notice
		return m, problem.New(problem.Conflict, "frozen")
	case from.Disqualified != into.Disqualified && !actor.Administrator:
		return m, problem.New(problem.Conflict, "record_disqualified")
	}
	m.added = ledger.Appended(m.Into.entries, m.From.entries, intoID)
	entries := slices.Concat(m.Into.entries, m.added)
	slices.SortStableFunc(entries, func(a, b model.Entry) int { return cmp.Compare(a.Day, b.Day) })
	m.Result = s.summaryOf(campaign, mergedStudent(from, into), entries, slices.Concat(m.Into.Claims, m.From.Claims))
	return m, nil
}

// mergedStudent combines the details of two records. The name is public only if neither guardian has refused that.
func mergedStudent(from, into model.Student) model.Student {
	earliest := func(a, b int64) int64 { return min(cmp.Or(a, b), cmp.Or(b, a)) }
	refuses := func(s model.Student) bool { return s.Consented() && !s.PublicName }
	into.PublicName = (from.PublicName || into.PublicName) && !refuses(from) && !refuses(into)
	into.ConsentedAt = earliest(from.ConsentedAt, into.ConsentedAt)
	into.SignedInAt = earliest(from.SignedInAt, into.SignedInAt)
	into.Disqualified = into.Disqualified || from.Disqualified
	into.JoinedAt = min(into.JoinedAt, from.JoinedAt) // 0 if either is on the school's roster
	if into.Number == "" && from.SchoolID == into.SchoolID && from.Class == into.Class {
		into.Number, into.NumberHash = from.Number, from.NumberHash
	}
	return into
}
