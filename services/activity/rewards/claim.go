package rewards

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Request is a student's request for one reward.
type Request struct {
	RewardID int64
	// Seen is the idempotency key: how many claims of this reward the student had made when the page was shown. If it is empty, the request
	// makes a claim only if the student has no live claim of the reward.
	Seen string
	// Cost is the cost that the page showed, if any, so that nobody pays more than they agreed to.
	Cost string
}

// Claim takes one item from the reward's stock and debits its cost, in one transaction.
// For a repeated request, it changes nothing and returns false.
func (s *Service) Claim(ctx context.Context, campaign *model.Campaign, student model.Student, request Request) (made bool, err error) {
	// Checking with plain reads first keeps the requests that lose a rush out of the write queue.
	reward, err := s.Find(ctx, campaign.ID, request.RewardID)
	if err != nil {
		return false, err
	}
	account, err := readAccount(ctx, s.DB.Queries, campaign, student, s.Now())
	if err != nil {
		return false, err
	}
	isNew, err := request.check(account, reward)
	if err != nil {
		return false, err
	}
	if !isNew {
		return false, nil
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		account, err := s.lockAccount(ctx, tx, campaign, student.ID)
		if err != nil {
			return err
		}
		if err := ledger.RequireAdmitted(ctx, tx, student.Phone); err != nil {
			return err
		}
		account.Student.Phone = student.Phone
		reward, err := findLocked(ctx, tx, campaign.ID, request.RewardID)
		if err != nil {
			return err
		}
		made, err = request.check(account, reward)
		if err != nil {
			return err
		}
		if !made {
			return nil
		}
		return addClaim(ctx, tx, account, reward)
	})
	if err != nil {
		return false, err
	}
	return made, nil
}

// check reports whether the request calls for a new claim, or returns why it is refused. A repeat returns false and no error.
func (r Request) check(account Account, reward model.Reward) (isNew bool, err error) {
	made, live := account.ClaimsOf(reward.ID)
	if r.Seen == "" && live > 0 {
		return false, nil
	}
	if r.Seen != "" {
		seen, err := strconv.Atoi(r.Seen)
		if err != nil || seen < 0 || seen > made {
			return false, problem.New(problem.Invalid, "bad_request")
		}
		if seen < made {
			return false, nil
		}
	}
	if obstacle := account.Obstacle(reward); obstacle != nil {
		return false, obstacle
	}
	if r.Cost != "" && r.Cost != strconv.FormatInt(reward.Cost, 10) {
		return false, problem.New(problem.Conflict, "reward_cost_changed")
	}
	return true, nil
}

// lockAccount locks a student and reads their account, so that no other claim or correction can change it.
func (s *Service) lockAccount(ctx context.Context, tx *store.Tx, campaign *model.Campaign, studentID int64) (Account, error) {
	if _, err := tx.LockStudents(ctx, studentID); err != nil {
		return Account{}, fmt.Errorf("locking the student: %w", err)
	}
	student, err := tx.Student(ctx, studentID)
	if errors.Is(err, store.ErrNotFound) {
		return Account{}, problem.New(problem.SignedOut, "signed_out")
	}
	if err != nil {
		return Account{}, fmt.Errorf("loading the student: %w", err)
	}
	return readAccount(ctx, tx.Queries, campaign, student, s.Now())
}

func addClaim(ctx context.Context, tx *store.Tx, account Account, reward model.Reward) error {
	if err := tx.AddClaimed(ctx, reward.ID, 1); err != nil {
		return fmt.Errorf("reducing the stock: %w", err)
	}
	claim := model.Claim{
		RewardID: reward.ID, StudentID: account.Student.ID, Cost: reward.Cost, Status: model.ClaimWaiting, ClaimedAt: account.Now.UnixMilli(),
		MinDays: reward.MinDays, MinRun: reward.MinRun,
	}
	claim.Seq, _ = account.ClaimsOf(reward.ID)
	err := store.ErrDuplicate
	for errors.Is(err, store.ErrDuplicate) { // retry until the random code is unique
		claim.Code = newCode()
		claim.ID, err = tx.AddClaim(ctx, claim, account.Student.Phone.AdmissionID)
	}
	if err != nil {
		return fmt.Errorf("storing the claim: %w", err)
	}
	return emitClaimEvent(ctx, tx, account.Student, claim, account.Now)
}
