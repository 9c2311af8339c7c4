package rewards

import (
	"context"
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// OnHold is the status by which Claims and ExportForPickUp select the waiting claims that can't be handed over.
// It isn't stored: a hold ends by itself when the student has what it needs again, or is reinstated.
const OnHold model.ClaimStatus = "on_hold"

const accountsPerRead = 1000

// HoldReason tells staff why a shortfall holds a claim. It returns nil if nothing is lacking.
func HoldReason(lacking model.Shortfall) *problem.Problem {
	switch {
	case lacking.Run > 0:
		return problem.New(problem.Conflict, "claim_lacks_run", "Need", lacking.Run)
	case lacking.Days > 0:
		return problem.New(problem.Conflict, "claim_lacks_days", "Count", lacking.Days)
	case lacking.Credits > 0:
		return problem.New(problem.Conflict, "claim_unpaid", "Count", lacking.Credits)
	default:
		return nil
	}
}

// CountOnHold counts the claims on hold in one school, or in the whole campaign if schoolID is 0. The caller checks permissions.
func (s *Service) CountOnHold(ctx context.Context, campaignID, schoolID int64) (int, error) {
	held, err := s.onHold(ctx, s.DB.Queries, model.Scope{CampaignID: campaignID, SchoolID: schoolID})
	return len(held), err
}

// onHold returns the IDs of a scope's claims that are on hold, in ascending order.
func (s *Service) onHold(ctx context.Context, q store.Queries, scope model.Scope) ([]int64, error) {
	var waiting []model.ClaimLine
	err := q.EachClaim(ctx, store.ClaimFilter{Scope: scope, Status: model.ClaimWaiting}, func(line model.ClaimLine) error {
		waiting = append(waiting, line)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("loading the waiting claims: %w", err)
	}
	if err := s.fillLacking(ctx, q, scope.CampaignID, waiting); err != nil {
		return nil, err
	}
	held := []int64{}
	for _, line := range waiting {
		if line.OnHold() {
			held = append(held, line.ID)
		}
	}
	slices.Sort(held)
	return held, nil
}

// fillLacking sets each line's Lacking from its student's ledger.
func (s *Service) fillLacking(ctx context.Context, q store.Queries, campaignID int64, lines []model.ClaimLine) error {
	campaign, err := q.Campaign(ctx, campaignID)
	if err != nil {
		return fmt.Errorf("loading the campaign: %w", err)
	}
	for chunk := range slices.Chunk(lines, accountsPerRead) {
		ids := make([]int64, len(chunk))
		for i, line := range chunk {
			ids[i] = line.StudentID
		}
		accounts, err := s.accountsOf(ctx, q, &campaign, ids)
		if err != nil {
			return err
		}
		for i, line := range chunk {
			chunk[i].Lacking = accounts[line.StudentID].Lacking(line.Claim)
		}
	}
	return nil
}

// accountsOf returns the students' histories and claims, by student ID.
func (s *Service) accountsOf(ctx context.Context, q store.Queries, campaign *model.Campaign, ids []int64) (map[int64]Account, error) {
	ledgers, err := q.Ledgers(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("loading the ledgers: %w", err)
	}
	claims, err := q.ClaimsByStudent(ctx, ids)
	if err != nil {
		return nil, fmt.Errorf("loading the claims: %w", err)
	}
	cutoff := campaign.LiveCutoff(s.Now())
	accounts := make(map[int64]Account, len(ledgers))
	for _, ledger := range ledgers {
		history := scoring.Evaluate(campaign.Rules, ledger.Entries, cutoff)
		accounts[ledger.StudentID] = Account{History: history, Claims: claims[ledger.StudentID]}
	}
	return accounts, nil
}
