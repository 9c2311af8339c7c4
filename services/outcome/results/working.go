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

// working is a campaign's outcome, from its ledger at one moment.
type working struct {
	rankings.ComputedBoards
	campaign   model.Campaign
	contest    rankings.EligibleBoards
	cuts       []Cut
	finishers  int64
	candidates string
	draw       model.Draw
	fixed      string // the candidates when the draw was made
	drawStands bool
}

// workOut first finishes the pending work that could move a result. It needs the tables of every period only for a snapshot.
func (s *Service) workOut(ctx context.Context, campaignID int64, everyPeriod bool) (w working, err error) {
	if err := s.Tasks.CatchUp(ctx, campaignID); err != nil {
		return w, fmt.Errorf("finishing the re-marking: %w", err)
	}
	err = s.Imports.Read(ctx, func(q store.Queries) error {
		if w.campaign, err = q.Campaign(ctx, campaignID); err != nil {
			return err
		}
		if err := s.requireProvisional(&w.campaign); err != nil {
			return err
		}
		switch waiting, err := tasks.AwaitsRegrade(ctx, q, campaignID); {
		case err != nil:
			return err
		case waiting: // a key was corrected a moment ago
			return errMoved()
		}
		if everyPeriod {
			w.ComputedBoards, err = rankings.ComputeFinal(ctx, q, w.campaign, s.Now())
		} else {
			w.ComputedBoards, err = rankings.ComputeFinalOverall(ctx, q, w.campaign, s.Now(), math.MaxInt64)
		}
		if err != nil {
			return err
		}
		if w.contest, err = w.League.Eligible(ctx, q); err != nil {
			return err
		}
		tiers, tiersErr := q.Tiers(ctx, campaignID)
		draws, err := q.Draws(ctx, campaignID)
		if err := cmp.Or(tiersErr, err); err != nil {
			return err
		}
		w.cuts, w.draw = cutsOf(tiers, w.contest), inForce(draws)
		w.place()
		if w.candidates = s.candidates(w.cuts, slices.DeleteFunc(slices.Clone(w.Placings), w.contest.Bars)); w.draw.ID == 0 {
			return nil
		}
		if w.fixed, err = q.Candidates(ctx, w.draw.ID); err == nil && covers(w.fixed, w.candidates, w.cuts) {
			w.drawStands, err = s.placesStand(ctx, q, w, tiers)
		}
		return err
	})
	return w, err
}

// place marks the finishers, and adds those who may win in a district or a division.
func (w *working) place() {
	days := w.campaign.FinisherDays()
	for i := range w.Placings {
		if w.Placings[i].Days >= days {
			w.Placings[i].Finisher = true
			w.finishers++
		}
	}
	city, awardBoards := w.Placings, byAwardBoard(w.cuts)
	for _, name := range slices.Sorted(maps.Keys(awardBoards)) {
		if cuts := awardBoards[name]; cuts[0].AwardBoard.By != "" {
			least := slices.MinFunc(cuts, func(a, b Cut) int { return cmp.Compare(a.Score, b.Score) }).Score
			placings := w.League.Placings(cuts[0].AwardBoard, city)
			w.Placings = append(w.Placings, slices.DeleteFunc(placings, func(p model.Placing) bool { return p.Score < least })...)
		}
	}
}

// placesStand reports whether each tie has the places that the draw was for, or more only because someone above
// it has left the campaign. Anything else would let staff choose the winners once the order is known.
func (s *Service) placesStand(ctx context.Context, q store.Queries, w working, tiers []model.Tier) (bool, error) {
	fixed, now := placesOf(w.fixed), placesOf(w.candidates)
	if maps.Equal(fixed, now) {
		return true, nil
	}
	for cutOff, places := range now {
		if places < fixed[cutOff] {
			return false, nil
		}
	}
	uncorrected, err := rankings.ComputeFinalOverall(ctx, q, w.campaign, s.Now(), w.draw.FixedAt+1)
	if err != nil {
		return false, err
	}
	contest, err := uncorrected.League.Eligible(ctx, q)
	return maps.Equal(now, placesOf(s.candidates(cutsOf(tiers, contest), nil))), err
}

// outdatedBy holds because whatever can move a result after the last day raises one of the revisions.
func (w working) outdatedBy(latest *model.Campaign) bool {
	return latest.Revision != w.campaign.Revision || latest.RosterRevision != w.campaign.RosterRevision
}

func errMoved() error { return problem.New(problem.Conflict, "results_moved") }
