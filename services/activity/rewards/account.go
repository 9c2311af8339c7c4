package rewards

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Account holds everything that decides which rewards a student may claim.
type Account struct {
	Student model.Student
	History scoring.History
	Claims  []model.Claim // the latest first
	Now     time.Time
}

func readAccount(ctx context.Context, q store.Queries, campaign *model.Campaign, student model.Student, now time.Time) (Account, error) {
	entries, err := q.Entries(ctx, student.ID)
	if err != nil {
		return Account{}, fmt.Errorf("loading the ledger: %w", err)
	}
	claims, err := q.ClaimsOf(ctx, student.ID)
	if err != nil {
		return Account{}, fmt.Errorf("loading the claims: %w", err)
	}
	history := scoring.Evaluate(campaign.Rules, model.ScoringEntries(entries), campaign.LiveCutoff(now))
	return Account{Student: student, History: history, Claims: claims, Now: now}, nil
}

// Spent returns the cost of the claims that aren't cancelled.
func (a Account) Spent() (credits int64) {
	for _, claim := range a.Claims {
		if claim.Status != model.ClaimCancelled {
			credits += claim.Cost
		}
	}
	return credits
}

// Balance returns the credits earned minus the credits spent. A correction can make it negative.
func (a Account) Balance() int64 { return a.History.Earned - a.Spent() }

// Lacking returns what a correction has taken from a waiting claim: credits, days or a run.
func (a Account) Lacking(claim model.Claim) model.Shortfall {
	if claim.Status != model.ClaimWaiting {
		return model.Shortfall{}
	}
	lacking := model.Shortfall{Credits: a.unpaid(claim), Days: max(0, claim.MinDays-a.History.CheckedDays)}
	if a.History.LongestRun < claim.MinRun {
		lacking.Run = claim.MinRun
	}
	return lacking
}

// unpaid returns how many more credits a waiting claim needs. Rewards that were handed over are paid for first, and then the waiting
// claims, the oldest first.
func (a Account) unpaid(claim model.Claim) int64 {
	if claim.Cost == 0 {
		return 0
	}
	var due int64
	for _, other := range a.Claims {
		if other.Status == model.ClaimHandedOver || other.Status == model.ClaimWaiting && other.ID <= claim.ID {
			due += other.Cost
		}
	}
	return max(0, due-a.History.Earned)
}

// Waiting returns the number of claims that are yet to be picked up.
func (a Account) Waiting() (count int) {
	for _, claim := range a.Claims {
		if claim.Status == model.ClaimWaiting {
			count++
		}
	}
	return count
}

// ClaimsOf counts the student's claims of one reward: made includes cancelled claims, and live doesn't.
func (a Account) ClaimsOf(rewardID int64) (made, live int) {
	for _, claim := range a.Claims {
		if claim.RewardID != rewardID {
			continue
		}
		made++
		if claim.Status != model.ClaimCancelled {
			live++
		}
	}
	return made, live
}

// Obstacle returns why the student can't claim a reward now, or nil.
func (a Account) Obstacle(reward model.Reward) *problem.Problem {
	if refusals := problem.All(ledger.MayTakePart(a.Student)); refusals != nil {
		return refusals[0]
	}
	_, live := a.ClaimsOf(reward.ID)
	switch {
	case reward.Withdrawn:
		return problem.New(problem.Conflict, "reward_withdrawn")
	case live >= reward.PerStudent:
		return problem.New(problem.Conflict, "reward_limit", "Count", live)
	case reward.Left() <= 0:
		return problem.New(problem.Conflict, "reward_gone")
	case a.History.CheckedDays < reward.MinDays:
		return problem.New(problem.Conflict, "reward_needs_days", "Count", reward.MinDays-a.History.CheckedDays)
	case a.History.LongestRun < reward.MinRun:
		return problem.New(problem.Conflict, "reward_needs_run", "Need", reward.MinRun, "Longest", a.History.LongestRun)
	case reward.Cost > 0 && a.Balance() < reward.Cost:
		return problem.New(problem.Conflict, "reward_needs_credits", "Count", reward.Cost-a.Balance())
	case a.Now.UnixMilli() < reward.OpensAt:
		return problem.New(problem.Conflict, "reward_not_open")
	default:
		return nil
	}
}

// Shelf is a student's account and the rewards on offer.
type Shelf struct {
	Account
	Rewards []model.Reward
}

// Shelf returns what a student's rewards page shows.
func (s *Service) Shelf(ctx context.Context, campaign *model.Campaign, student model.Student) (Shelf, error) {
	rewards, err := s.DB.Rewards(ctx, campaign.ID)
	if err != nil {
		return Shelf{}, fmt.Errorf("loading the rewards: %w", err)
	}
	account, err := readAccount(ctx, s.DB.Queries, campaign, student, s.Now())
	if err != nil {
		return Shelf{}, err
	}
	return Shelf{Account: account, Rewards: slices.DeleteFunc(rewards, func(r model.Reward) bool { return r.Withdrawn })}, nil
}

// Glance returns a student's account, reusing a history that the caller has already computed. It returns nil if the student has no claims
// and the campaign offers no rewards.
func (s *Service) Glance(ctx context.Context, student model.Student, history scoring.History) (*Account, error) {
	claims, err := s.DB.Shared.Claims(ctx, student.ID)
	if err != nil {
		return nil, err
	}
	if len(claims) == 0 {
		offered, err := s.DB.Shared.OffersRewards(ctx, student.CampaignID)
		if err != nil {
			return nil, err
		}
		if !offered {
			return nil, nil
		}
	}
	return &Account{Student: student, History: history, Claims: claims, Now: s.Now()}, nil
}
