// Package admissions enters the waiting taps of a phone that is let in, and takes back what it did if that was a mistake. Staff reach it
// through package joinrequests, and a restore repeats an undoing.
package admissions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/activity/rewards"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
)

// Footprint is all that one admission's phone has left, in each of the child's campaigns.
type Footprint struct {
	Admission model.Admission
	Records   []Record // by campaign ID
	// Alone says that no other phone has signed the child in.
	Alone bool
}

// Record is the part of a Footprint that is in one campaign.
type Record struct {
	store.Traces
	Student  model.Student
	Campaign *model.Campaign
	Checkins []model.Entry // the phone's that still count
	Others   int           // entries that count and aren't the phone's
}

// Read returns an admission's footprint.
func Read(ctx context.Context, q store.Queries, admission model.Admission) (Footprint, error) {
	students, err := recordsOf(ctx, q, admission.ChildID)
	if err != nil {
		return Footprint{}, err
	}
	all, err := q.AdmissionsOfChild(ctx, admission.ChildID)
	if err != nil {
		return Footprint{}, fmt.Errorf("listing the child's admissions: %w", err)
	}
	footprint := Footprint{Admission: admission, Alone: len(all) == 1 && !all[0].CodeUsed}
	for _, student := range students {
		record, err := readRecord(ctx, q, admission.ID, student)
		if err != nil {
			return Footprint{}, err
		}
		footprint.Records = append(footprint.Records, record)
	}
	return footprint, nil
}

func recordsOf(ctx context.Context, q store.Queries, childID int64) ([]model.Student, error) {
	students, err := q.StudentsOfChild(ctx, childID)
	if err != nil {
		return nil, fmt.Errorf("listing the child's records: %w", err)
	}
	slices.SortStableFunc(students, func(a, b model.Student) int { return cmp.Compare(a.CampaignID, b.CampaignID) })
	return students, nil
}

func readRecord(ctx context.Context, q store.Queries, admissionID int64, student model.Student) (Record, error) {
	campaign, err := q.Campaign(ctx, student.CampaignID)
	if err != nil {
		return Record{}, fmt.Errorf("loading the campaign: %w", err)
	}
	record := Record{Student: student, Campaign: &campaign}
	if record.Traces, err = q.TracesOf(ctx, admissionID, student.ID); err != nil {
		return Record{}, fmt.Errorf("reading what the phone did: %w", err)
	}
	entries, err := q.Entries(ctx, student.ID)
	if err != nil {
		return Record{}, fmt.Errorf("reading the ledger: %w", err)
	}
	voids := model.VoidEntries(entries)
	for _, entry := range entries {
		switch {
		case entry.Kind == scoring.Void || entry.VoidedIn(voids) || entry.IsGrant():
		case entry.AdmissionID == admissionID:
			record.Checkins = append(record.Checkins, entry)
		default:
			record.Others++
		}
	}
	return record, nil
}

// Lock locks a child's campaigns, their records and the child, in the order that every writer uses. It must be the transaction's first.
func Lock(ctx context.Context, tx *store.Tx, childID int64) error {
	students, err := recordsOf(ctx, tx.Queries, childID)
	if err != nil {
		return err
	}
	ids := make([]int64, len(students))
	for i, student := range students {
		ids[i] = student.ID
		if _, err := tx.LockCampaign(ctx, student.CampaignID); err != nil { //nolint:forbidigo // an undoing spans campaigns
			return fmt.Errorf("locking the campaign: %w", err)
		}
	}
	if _, err := tx.LockStudents(ctx, ids...); err != nil {
		return fmt.Errorf("locking the students: %w", err)
	}
	// A link that is being made holds the child's lock, and then needs the admission's row.
	if err := tx.LockChild(ctx, childID); err != nil {
		return fmt.Errorf("locking the child: %w", err)
	}
	return nil
}

// Undo signs the phone out and takes its footprint back, which must have been read after Lock. Final results keep their check-ins and
// readings.
func (f Footprint) Undo(ctx context.Context, tx *store.Tx, staffID int64, now time.Time) error {
	for _, record := range f.Records {
		if err := record.withdrawChoices(ctx, tx, now); err != nil {
			return err
		}
		if record.Campaign.Final() {
			continue
		}
		if err := record.voidActivity(ctx, tx, staffID, now); err != nil {
			return err
		}
		if err := record.enterDisplacedTaps(ctx, tx, f.Admission.ID, now); err != nil {
			return err
		}
	}
	if f.Alone {
		if err := tx.ForgetSignIns(ctx, f.Admission.ChildID); err != nil {
			return fmt.Errorf("forgetting the sign-in: %w", err)
		}
	}
	return tx.DropAdmission(ctx, f.Admission)
}

func (r Record) withdrawChoices(ctx context.Context, tx *store.Tx, now time.Time) error {
	if r.PublicName {
		if _, err := tx.WithdrawNameAgain(ctx, r.Student); err != nil {
			return fmt.Errorf("withdrawing the public name: %w", err)
		}
	}
	if r.Consent {
		if err := tx.DropConsent(ctx, r.Student.ID); err != nil {
			return fmt.Errorf("removing the consent: %w", err)
		}
	}
	return rewards.ReleaseIf(ctx, tx, r.Student, now, func(claim model.Claim) bool { return slices.Contains(r.WaitingClaims, claim.ID) })
}

func (r Record) voidActivity(ctx context.Context, tx *store.Tx, staffID int64, now time.Time) error {
	if len(r.Checkins)+len(r.Readings) == 0 {
		return nil
	}
	voids := make([]ledger.Draft, len(r.Checkins))
	for i, entry := range r.Checkins {
		voids[i].Entry = model.Entry{
			Entry:     scoring.Entry{Day: entry.Day, Kind: scoring.Void, Voids: entry.Seq},
			StudentID: r.Student.ID, MadeAt: now.UnixMilli(), Source: model.FromUndoing, StaffID: staffID,
		}
	}
	if _, err := ledger.Append(ctx, tx, r.Campaign.ID, now, voids...); err != nil {
		return fmt.Errorf("voiding the check-ins: %w", err)
	}
	cleared := make([]model.Reading, len(r.Readings))
	for i, day := range r.Readings {
		cleared[i] = model.Reading{StudentID: r.Student.ID, Day: day, NotedAt: now.UnixMilli()}
	}
	published, _ := r.Campaign.PublishedCutoff(now)
	if err := tx.SaveReadings(ctx, published, cleared...); err != nil {
		return fmt.Errorf("clearing the readings: %w", err)
	}
	return tx.Edited(ctx, r.Campaign.ID, store.ContentEdit())
}
