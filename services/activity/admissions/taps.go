package admissions

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/storage/store"
)

// EnterTaps adds waiting taps to the ledger, as check-ins of the student's admitted phone. They count from now, like any late entry.
// The caller holds the campaign's lock.
func EnterTaps(
	ctx context.Context, tx *store.Tx, campaign *model.Campaign, student model.Student, taps []model.WaitingTap, now time.Time,
) error {
	if campaign.Final() || student.Disqualified {
		return nil
	}
	var drafts []ledger.Draft
	for _, tap := range taps {
		if campaign.Includes(tap.Day) {
			entry := ledger.OwnAttempt(student, tap.Day, campaign.CreditsOn(tap.Day), time.UnixMilli(tap.MadeAt), model.FromWaiting)
			drafts = append(drafts, ledger.Draft{Entry: entry, Admit: ledger.UnlessFaked(ledger.Once)})
		}
	}
	if _, err := ledger.Append(ctx, tx, campaign.ID, now, drafts...); err != nil {
		return fmt.Errorf("entering the waiting taps: %w", err)
	}
	if len(drafts) == 0 || drafts[0].Day >= campaign.Today(now) {
		return nil
	}
	return tx.Edited(ctx, campaign.ID, store.ContentEdit()) // reports and previews of results cover ended days
}

// enterDisplacedTaps enters the waiting taps of the child's other phones, on the days that the undone phone had taken.
func (r Record) enterDisplacedTaps(ctx context.Context, tx *store.Tx, undoneID int64, now time.Time) error {
	requests, err := tx.ApprovedRequests(ctx, r.Student.ChildID)
	if err != nil {
		return fmt.Errorf("listing the child's requests: %w", err)
	}
	for _, request := range requests {
		if request.AdmissionID == undoneID || request.CampaignID != r.Campaign.ID {
			continue
		}
		taps, err := tx.WaitingTaps(ctx, request.ID)
		if err != nil {
			return fmt.Errorf("loading the waiting taps: %w", err)
		}
		taps = slices.DeleteFunc(taps, func(tap model.WaitingTap) bool {
			return !slices.ContainsFunc(r.Checkins, func(voided model.Entry) bool { return voided.Day == tap.Day })
		})
		r.Student.Phone.AdmissionID = request.AdmissionID
		if err := EnterTaps(ctx, tx, r.Campaign, r.Student, taps, now); err != nil {
			return err
		}
	}
	return nil
}
