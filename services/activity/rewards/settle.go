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

// HandOver records that the student has received what they claimed. It refuses a claim that is on hold.
func (s *Service) HandOver(ctx context.Context, actor access.Actor, campaignID, claimID int64) error {
	return s.settleAs(ctx, actor, campaignID, claimID, model.ClaimHandedOver)
}

// Cancel cancels a claim, which gives back its stock and credits. A repeat changes nothing.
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
		if err != nil {
			return err
		}
		switch {
		case claim.Status == model.ClaimCancelled && status == model.ClaimCancelled:
			return nil
		case claim.Status == status: // a colleague may have just handed it over
			return problem.New(problem.Conflict, "claim_handed_over_twice")
		case claim.Status == model.ClaimCancelled:
			return problem.New(problem.Conflict, "claim_was_cancelled")
		case claim.Status == model.ClaimHandedOver:
			return problem.New(problem.Conflict, "claim_was_handed_over")
		}
		if status == model.ClaimHandedOver {
			if err := s.refuseIfOnHold(ctx, tx, student, claim); err != nil {
				return err
			}
		}
		if err := settle(ctx, tx, student, claim, status, s.Now()); err != nil {
			return err
		}
		return tx.Audit(ctx, actor.StudentAuditEntry(s.Now(), "claim_"+string(status), student, fmt.Sprintf("#%d %s", claim.ID, claim.Reward)))
	})
}

func (s *Service) refuseIfOnHold(ctx context.Context, tx *store.Tx, student model.Student, claim model.Claim) error {
	if student.Disqualified {
		return problem.New(problem.Conflict, "claim_of_disqualified")
	}
	campaign, err := tx.Campaign(ctx, student.CampaignID)
	if err != nil {
		return fmt.Errorf("loading the campaign: %w", err)
	}
	account, err := readAccount(ctx, tx.Queries, &campaign, student, s.Now())
	if err != nil {
		return err
	}
	if reason := HoldReason(account.Lacking(claim)); reason != nil {
		return reason
	}
	return nil
}

// lockClaim locks a claim's student and returns the claim. It reads the claim twice: to find the student, and again under the lock.
func lockClaim(ctx context.Context, tx *store.Tx, campaignID, id int64) (model.Claim, error) {
	claim, err := findClaim(ctx, tx, campaignID, id)
	if err != nil {
		return model.Claim{}, err
	}
	if _, err := tx.LockStudents(ctx, claim.StudentID); err != nil {
		return model.Claim{}, fmt.Errorf("locking the student: %w", err)
	}
	return findClaim(ctx, tx, campaignID, id)
}

func findClaim(ctx context.Context, tx *store.Tx, campaignID, id int64) (model.Claim, error) {
	line, err := tx.Claim(ctx, campaignID, id)
	if errors.Is(err, store.ErrNotFound) {
		return model.Claim{}, problem.New(problem.NotFound, "no_claim")
	}
	return line.Claim, err
}

func settle(ctx context.Context, tx *store.Tx, student model.Student, claim model.Claim, status model.ClaimStatus, now time.Time) error {
	if err := tx.SettleClaim(ctx, claim.ID, status, now.UnixMilli()); err != nil {
		return fmt.Errorf("storing the claim's status: %w", err)
	}
	if status == model.ClaimCancelled {
		if err := tx.AddClaimed(ctx, claim.RewardID, -1); err != nil {
			return fmt.Errorf("returning the stock: %w", err)
		}
	}
	claim.Status = status
	return emitClaimEvent(ctx, tx, student, claim, now)
}

// Release cancels the waiting claims of a student who is about to be deleted, so that others can claim the stock.
func Release(ctx context.Context, tx *store.Tx, student model.Student, now time.Time) error {
	return ReleaseIf(ctx, tx, student, now, func(model.Claim) bool { return true })
}

// ReleaseIf is Release for the claims that pass a test.
func ReleaseIf(ctx context.Context, tx *store.Tx, student model.Student, now time.Time, test func(model.Claim) bool) error {
	// The deletion will need the campaign's lock, which must be taken before any student's.
	if _, err := tx.LockCampaign(ctx, student.CampaignID); err != nil { //nolint:forbidigo // only for the order of locks
		return fmt.Errorf("locking the campaign: %w", err)
	}
	if _, err := tx.LockStudents(ctx, student.ID); err != nil {
		return fmt.Errorf("locking the student: %w", err)
	}
	claims, err := tx.ClaimsOf(ctx, student.ID)
	if err != nil {
		return fmt.Errorf("loading the claims: %w", err)
	}
	// Rewards are locked in order of ID, to avoid deadlocks.
	slices.SortFunc(claims, func(a, b model.Claim) int { return cmp.Compare(a.RewardID, b.RewardID) })
	for _, claim := range claims {
		if claim.Status != model.ClaimWaiting || !test(claim) {
			continue
		}
		if err := settle(ctx, tx, student, claim, model.ClaimCancelled, now); err != nil {
			return err
		}
	}
	return nil
}
