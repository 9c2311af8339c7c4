package results

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"daka/services/activity/tasks"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// outcome is a campaign's results, computed from its ledger at one moment.
type outcome struct {
	rankings.ComputedBoards
	campaign   model.Campaign
	eligible   rankings.EligibleBoards
	cuts       []Cut
	picks      []model.Pick
	finishers  int64
	candidates string
	draw       model.Draw
	fixed      string // the candidate list that the draw was fixed with
	drawStands bool   // the draw still decides among the current candidates
}

// computeOutcome finishes pending regrades and imports, and computes the outcome. Only a snapshot needs everyPeriod; otherwise the overall
// boards are enough.
func (s *Service) computeOutcome(ctx context.Context, campaignID int64, everyPeriod bool) (o outcome, err error) {
	if err := s.Tasks.CatchUp(ctx, campaignID); err != nil {
		return o, fmt.Errorf("finishing the regrade: %w", err)
	}
	err = s.Bulk.Read(ctx, func(q store.Queries) error {
		if o.campaign, err = q.Campaign(ctx, campaignID); err != nil {
			return fmt.Errorf("loading the campaign: %w", err)
		}
		if err := s.requireProvisional(&o.campaign); err != nil {
			return err
		}
		waiting, err := tasks.AwaitsRegrade(ctx, q, campaignID)
		if err != nil {
			return err
		}
		if waiting { // an answer key was corrected a moment ago
			return errResultsChanged()
		}
		if everyPeriod {
			o.ComputedBoards, err = rankings.ComputeFinal(ctx, q, o.campaign, s.Now())
		} else {
			o.ComputedBoards, err = rankings.ComputeFinalOverall(ctx, q, o.campaign, s.Now(), math.MaxInt64)
		}
		if err != nil {
			return fmt.Errorf("computing the boards: %w", err)
		}
		if o.eligible, err = o.Overall.Eligible(ctx, q); err != nil {
			return err
		}
		tiers, err := q.Tiers(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading the tiers: %w", err)
		}
		if o.picks, err = picksFor(ctx, q, &o.campaign, tiers); err != nil {
			return err
		}
		o.cuts = cutsOf(tiers, o.eligible)
		s.complete(&o, tiers)
		winners := map[int64]int64{}
		for _, p := range o.Placings {
			winners[p.TierID]++
		}
		o.cuts = append(o.cuts, unrankedCuts(tiers, winners)...)
		return s.loadDraw(ctx, q, &o, tiers)
	})
	return o, err
}

// loadDraw adds the draw in force to an outcome, and checks whether it still stands.
func (s *Service) loadDraw(ctx context.Context, q store.Queries, o *outcome, tiers []model.Tier) error {
	draws, err := q.Draws(ctx, o.campaign.ID)
	if err != nil {
		return fmt.Errorf("loading the draws: %w", err)
	}
	o.draw = inForce(draws)
	if o.draw.ID == 0 {
		return nil
	}
	if o.fixed, err = q.Candidates(ctx, o.draw.ID); err != nil {
		return fmt.Errorf("loading the candidates: %w", err)
	}
	o.drawStands, err = s.drawStands(ctx, q, *o, tiers)
	return err
}

func (s *Service) drawStands(ctx context.Context, q store.Queries, o outcome, tiers []model.Tier) (bool, error) {
	if !covers(o.fixed, o.candidates, o.cuts) {
		return false, nil
	}
	return s.placesStand(ctx, q, o, tiers)
}

// complete turns an outcome's placings on the city's boards into those of every award board, and finds the candidates for a draw.
// Only the winners by days or by judges have their tiers yet.
func (s *Service) complete(o *outcome, tiers []model.Tier) {
	unranked := rankings.UnrankedWinners(&o.campaign, tiers, o.eligible.Barred, o.Placings, o.picks)
	o.completePlacings()
	o.candidates = s.candidates(o.cuts, slices.DeleteFunc(slices.Clone(o.Placings), o.eligible.Bars))
	o.Placings = append(o.Placings, unranked...)
}

// completePlacings marks the finishers, and adds the placings that may win in a district or a division.
func (o *outcome) completePlacings() {
	days := o.campaign.FinisherDays()
	for i := range o.Placings {
		if o.Placings[i].Days >= days {
			o.Placings[i].Finisher = true
			o.finishers++
		}
	}
	city, awardBoards := o.Placings, byAwardBoard(o.cuts)
	for _, name := range slices.Sorted(maps.Keys(awardBoards)) {
		if cuts := awardBoards[name]; cuts[0].AwardBoard.By != "" && cuts[0].AwardBoard.Ranks() {
			least := slices.MinFunc(cuts, func(a, b Cut) int { return cmp.Compare(a.Score, b.Score) }).Score
			placings := o.Overall.Placings(cuts[0].AwardBoard, city)
			o.Placings = append(o.Placings, slices.DeleteFunc(placings, func(p model.Placing) bool { return p.Score < least })...)
		}
	}
}

// placesStand reports whether each tie has as many places as when the draw was fixed, or more only because someone above the tie has left
// the campaign. Any other change would let staff choose the winners once the order is known.
func (s *Service) placesStand(ctx context.Context, q store.Queries, o outcome, tiers []model.Tier) (bool, error) {
	fixed, now := placesOf(o.fixed), placesOf(o.candidates)
	if maps.Equal(fixed, now) {
		return true, nil
	}
	for boundary, places := range now {
		if places < fixed[boundary] {
			return false, nil
		}
	}
	uncorrected, err := rankings.ComputeFinalOverall(ctx, q, o.campaign, s.Now(), o.draw.FixedAt+1)
	if err != nil {
		return false, err
	}
	eligible, err := uncorrected.Overall.Eligible(ctx, q)
	if err != nil {
		return false, err
	}
	return maps.Equal(now, placesOf(s.candidates(cutsOf(tiers, eligible), nil))), nil
}

// outdatedBy reports whether the outcome may have changed. After the last day, anything that can change a result raises one of these
// revisions.
func (o outcome) outdatedBy(latest *model.Campaign) bool {
	return latest.Revision != o.campaign.Revision || latest.RosterRevision != o.campaign.RosterRevision
}

func errResultsChanged() error { return problem.New(problem.Conflict, "results_moved") }
