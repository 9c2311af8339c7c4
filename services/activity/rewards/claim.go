package rewards

import (
	"context"
	"errors"
	"strconv"

	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Request is a student's wish for one reward.
type Request struct {
	RewardID int64
	// Seen is the number of claims of this reward that the student had made when their page was
	// shown, so that a form sent twice debits once. Left empty, it asks for one unless they hold one.
	Seen string
	// Cost is what their page showed, if anything, so that nobody pays more than they agreed to.
	Cost string
}

// Claim takes one of a reward's stock, and its cost, in one transaction.
// It returns false, and changes nothing, for a request that was served before.
func (s *Service) Claim(ctx context.Context, campaign *model.Campaign, student model.Student, request Request) (made bool, err error) {
	// Judging first by plain reads keeps the losers of a rush out of the writers' queue.
	reward, err := s.Find(ctx, campaign.ID, request.RewardID)
	if err != nil {
		return false, err
	}
	account, err := readAccount(ctx, s.DB.Queries, campaign, student, s.Now())
	if err != nil {
		return false, err
	}
	if due, err := request.due(account, reward); !due {
		return false, err
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		account, err := s.lockAccount(ctx, tx, campaign, student.ID)
		if err != nil {
			return err
		}
		reward, err := findLocked(ctx, tx, campaign.ID, request.RewardID)
		if err != nil {
			return err
		}
		if made, err = request.due(account, reward); !made {
			return err
		}
		return take(ctx, tx, account, reward)
	})
	return made && err == nil, err
}

// due reports whether the request calls for a new claim. A repeat doesn't, and is no error.
func (r Request) due(account Account, reward model.Reward) (bool, error) {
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

// lockAccount reads an account once no other claim or correction can change it.
func (s *Service) lockAccount(ctx context.Context, tx *store.Tx, campaign *model.Campaign, studentID int64) (Account, error) {
	if _, err := tx.LockStudents(ctx, studentID); err != nil {
		return Account{}, err
	}
	student, err := tx.Student(ctx, studentID)
	if errors.Is(err, store.ErrNotFound) {
		return Account{}, problem.New(problem.SignedOut, "signed_out")
	}
	if err != nil {
		return Account{}, err
	}
	return readAccount(ctx, tx.Queries, campaign, student, s.Now())
}

func take(ctx context.Context, tx *store.Tx, account Account, reward model.Reward) error {
	if err := tx.AddClaimed(ctx, reward.ID, 1); err != nil {
		return err
	}
	claim := model.Claim{
		RewardID: reward.ID, StudentID: account.Student.ID, Cost: reward.Cost, Status: model.ClaimWaiting, ClaimedAt: account.Now.UnixMilli(),
	}
	claim.Seq, _ = account.ClaimsOf(reward.ID)
	err := store.ErrDuplicate
	for errors.Is(err, store.ErrDuplicate) {
		claim.Code = newCode()
		claim.ID, err = tx.AddClaim(ctx, claim)
	}
	if err != nil {
		return err
	}
	return announce(ctx, tx, account.Student, claim, account.Now)
}
