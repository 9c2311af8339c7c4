package rewards

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// HandOver records that the student has received what they claimed.
func (s *Service) HandOver(ctx context.Context, actor access.Actor, campaignID, claimID int64) error {
	return s.settleAs(ctx, actor, campaignID, claimID, model.ClaimHandedOver)
}

// Cancel returns a claim's stock and credits. A repeat returns nothing more.
func (s *Service) Cancel(ctx context.Context, actor access.Actor, campaignID, claimID int64) error {
	return s.settleAs(ctx, actor, campaignID, claimID, model.ClaimCancelled)
}

func (s *Service) settleAs(ctx context.Context, actor access.Actor, campaignID, claimID int64, status model.ClaimStatus) error {
	if _, err := actor.Require(access.Teacher, campaignID); err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		claim, err := lockClaim(ctx, tx, campaignID, claimID)
		if err != nil {
			return err
		}
		student, err := actor.Student(ctx, tx.Queries, access.Teacher, campaignID, claim.StudentID)
		switch {
		case err != nil || claim.Status == model.ClaimCancelled && status == model.ClaimCancelled:
			return err
		case claim.Status == status: // a colleague may have the same claim open
			return problem.New(problem.Conflict, "claim_handed_over_twice")
		case claim.Status == model.ClaimCancelled:
			return problem.New(problem.Conflict, "claim_was_cancelled")
		case claim.Status == model.ClaimHandedOver:
			return problem.New(problem.Conflict, "claim_was_handed_over")
		case status == model.ClaimHandedOver && student.Disqualified:
			return problem.New(problem.Conflict, "claim_of_disqualified")
		}
		if err := settle(ctx, tx, student, claim, status, s.Now()); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.StudentAuditEntry(s.Now(), "claim_"+string(status), student, fmt.Sprintf("#%d %s", claim.ID, claim.Reward)))
	})
}

// lockClaim reads a claim twice: to learn whose lock guards it, and then under that lock.
func lockClaim(ctx context.Context, tx *store.Tx, campaignID, id int64) (model.Claim, error) {
	line, err := tx.Claim(ctx, campaignID, id)
	if err == nil {
		_, err = tx.LockStudents(ctx, line.StudentID)
	}
	if err == nil {
		line, err = tx.Claim(ctx, campaignID, id)
	}
	if errors.Is(err, store.ErrNotFound) {
		err = problem.New(problem.NotFound, "no_claim")
	}
	return line.Claim, err
}

func settle(ctx context.Context, tx *store.Tx, student model.Student, claim model.Claim, status model.ClaimStatus, now time.Time) error {
	if err := tx.SettleClaim(ctx, claim.ID, status, now.UnixMilli()); err != nil {
		return err
	}
	if status == model.ClaimCancelled {
		if err := tx.AddClaimed(ctx, claim.RewardID, -1); err != nil {
			return err
		}
	}
	claim.Status = status
	return announce(ctx, tx, student, claim, now)
}

// Release cancels what a student who is about to be deleted hasn't picked up, so that others can claim it.
func Release(ctx context.Context, tx *store.Tx, student model.Student, now time.Time) error {
	// The deletion needs the campaign's lock, which comes before any student's.
	if _, err := tx.LockCampaign(ctx, student.CampaignID); err != nil { //nolint:forbidigo // only for the order of locks
		return err
	}
	if _, err := tx.LockStudents(ctx, student.ID); err != nil {
		return err
	}
	claims, err := tx.ClaimsOf(ctx, student.ID)
	slices.SortFunc(claims, func(a, b model.Claim) int { return cmp.Compare(a.RewardID, b.RewardID) })
	for _, claim := range claims {
		if err == nil && claim.Status == model.ClaimWaiting {
			err = settle(ctx, tx, student, claim, model.ClaimCancelled, now)
		}
	}
	return err
}
