package rewards

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/access"
	"daka/services/problem"
	"daka/services/store"
)

// HandOver records that the student has received what they claimed.
func (s *Service) HandOver(ctx context.Context, actor access.Actor, campaignID, claimID int64) error {
	return s.settleAs(ctx, actor, campaignID, claimID, store.HandedOver)
}

// Cancel returns a claim's stock and credits. A repeat returns nothing more.
func (s *Service) Cancel(ctx context.Context, actor access.Actor, campaignID, claimID int64) error {
	return s.settleAs(ctx, actor, campaignID, claimID, store.Cancelled)
}

func (s *Service) settleAs(ctx context.Context, actor access.Actor, campaignID, claimID int64, status store.ClaimStatus) error {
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
		case err != nil || claim.Status == store.Cancelled && status == store.Cancelled:
			return err
		case claim.Status == status: // a colleague may have the same claim open
			return problem.New(problem.Conflict, "claim_handed_over_twice")
		case claim.Status == store.Cancelled:
			return problem.New(problem.Conflict, "claim_was_cancelled")
		case claim.Status == store.HandedOver:
			return problem.New(problem.Conflict, "claim_was_handed_over")
		case status == store.HandedOver && student.Disqualified:
			return problem.New(problem.Conflict, "claim_of_disqualified")
		}
		if err := settle(ctx, tx, student, claim, status, s.Now()); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.DidTo(s.Now(), "claim_"+string(status), student, fmt.Sprintf("#%d %s", claim.ID, claim.Reward)))
	})
}

// lockClaim reads a claim twice: to learn whose lock guards it, and then under that lock.
func lockClaim(ctx context.Context, tx *store.Tx, campaignID, id int64) (store.Claim, error) {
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

func settle(ctx context.Context, tx *store.Tx, student store.Student, claim store.Claim, status store.ClaimStatus, now time.Time) error {
	if err := tx.SettleClaim(ctx, claim.ID, status, now.UnixMilli()); err != nil {
		return err
	}
	if status == store.Cancelled {
		if err := tx.AddClaimed(ctx, claim.RewardID, -1); err != nil {
			return err
		}
	}
	claim.Status = status
	return announce(ctx, tx, student, claim, now)
}

// Release cancels what a student who is about to be deleted hasn't picked up, so that others can claim it.
func Release(ctx context.Context, tx *store.Tx, student store.Student, now time.Time) error {
	// The deletion needs the campaign's lock, which comes before any student's.
	if _, err := tx.LockCampaign(ctx, student.CampaignID); err != nil { //nolint:forbidigo // only for the order of locks
		return err
	}
	if _, err := tx.LockStudents(ctx, student.ID); err != nil {
		return err
	}
	claims, err := tx.ClaimsOf(ctx, student.ID)
	slices.SortFunc(claims, func(a, b store.Claim) int { return cmp.Compare(a.RewardID, b.RewardID) })
	for _, claim := range claims {
		if err == nil && claim.Status == store.Claimed {
			err = settle(ctx, tx, student, claim, store.Cancelled, now)
		}
	}
	return err
}
