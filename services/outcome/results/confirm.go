package results

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	placingsPerCommit = 2000
	maxReason         = 200
)

// Confirmation is the form that makes results final.
type Confirmation struct {
	Answer confirm.Answer // to an Outlook
	Early  bool           // they chose to end the appeal period now
	// HeedDoubts refuses while there are Doubts. Staff who have read those can go on without it.
	HeedDoubts bool
}

func (s *Service) check(w working, form Confirmation) error {
	if err := form.Answer.Check(digest(w.cuts, w.finishers, w.campaign.Revision)); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(w.cuts, Cut.Open):
		return problem.New(problem.Conflict, "results_ties_open")
	case w.draw.ID != 0 && !w.drawStands:
		return problem.New(problem.Conflict, "draw_outdated")
	case (w.candidates != "" || w.draw.ID != 0) && w.draw.Seed == "":
		return problem.New(problem.Conflict, "draw_needed")
	case !form.Early && w.campaign.Today(s.Now()) <= w.campaign.AppealUntil:
		return problem.InField("early", "results_appeals_open")
	default:
		return nil
	}
}

// Confirm makes the results final. The snapshot is stored in short transactions, and takes effect in the last.
func (s *Service) Confirm(ctx context.Context, actor access.Actor, campaignID int64, form Confirmation) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	w, err := s.workOut(ctx, campaignID, true)
	if err != nil {
		return err
	}
	if err := s.check(w, form); err != nil {
		return err
	}
	if form.HeedDoubts {
		doubts, err := s.ReviewWarnings(ctx, actor, &w.campaign, Awards{Cuts: w.cuts, contest: w.contest})
		if err != nil {
			return err
		}
		if doubts.Any() {
			return problem.InField("despite_flags", "results_flags_open")
		}
	}
	w.Placings = s.award(w)
	resultsID, err := s.stage(ctx, w)
	if err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "results_confirm"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		campaign := tx.Campaign
		if w.outdatedBy(campaign) {
			return errMoved()
		}
		campaign.ResultsID, campaign.FinalAt = resultsID, s.Now().UnixMilli()
		var winners int64
		byTier := map[int64]int64{}
		for _, cut := range w.cuts {
			winners += cut.Winners
			byTier[cut.ID] += cut.Winners
		}
		tiers, err := tx.Tiers(ctx, campaignID)
		for i := 0; i < len(tiers) && err == nil; i++ {
			err = tx.SetWinners(ctx, tiers[i].ID, byTier[tiers[i].ID])
		}
		if err != nil {
			return err
		}
		tx.Detail = fmt.Sprintf("winners %d, finishers %d, appeals until %s", winners, w.finishers, campaign.AppealUntil)
		if err := tx.SaveEnding(ctx, *campaign); err != nil {
			return err
		}
		// The per-student board must go on dividing by today's rosters.
		if err := tx.LockEnrolments(ctx, campaignID); err != nil {
			return err
		}
		event := map[string]int64{"results_id": resultsID, "winners": winners, "finishers": w.finishers}
		return outbox.Emit(ctx, tx.Tx, campaignID, s.Now(), outbox.ResultsFinal, event)
	})
}

// award returns the placings with their tiers. Of a district or a division it keeps only the winners.
func (s *Service) award(w working) []model.Placing {
	places, taken, remaining := map[string]int64{}, map[string]int64{}, termsOf(w.candidates)
	for _, lot := range drawLots(w.fixed, w.draw.Seed) {
		if remaining[lot.line] {
			places[lot.line] = taken[lot.tie()]
			taken[lot.tie()]++
		}
	}
	awardBoards, histograms := byAwardBoard(w.cuts), map[string]scoring.Histogram{}
	for name, cuts := range awardBoards {
		histograms[name] = w.contest.Histogram(cuts[0].AwardBoard)
	}
	for i, placing := range w.Placings {
		if w.contest.Bars(placing) {
			continue
		}
		placing.Rank = histograms[placing.Board].Rank(placing.Score) // among those who can win
		var lot int64
		if inDraw(awardBoards[placing.Board], placing) {
			lot = places[s.candidateLine(placing)]
		}
		w.Placings[i].TierID = tierOf(awardBoards[placing.Board], placing, lot)
	}
	return slices.DeleteFunc(w.Placings, func(p model.Placing) bool { return p.TierID == 0 && rankings.ParseAwardBoard(p.Board).By != "" })
}

// stage stores a snapshot. If it never takes effect, the sweep job removes it.
func (s *Service) stage(ctx context.Context, w working) (id int64, err error) {
	pacer := s.DB.Pacer()
	err = pacer.Write(ctx, func(tx *store.Tx) error {
		id, err = tx.StartResults(ctx, w.campaign.ID, s.Now().UnixMilli())
		if err != nil {
			return err
		}
		return errors.Join(tx.SetResultClasses(ctx, id, w.Classes), tx.SetResultBarred(ctx, id, w.contest.Barred))
	})
	for i := 0; i < len(w.Tables) && err == nil; i++ {
		err = pacer.Write(ctx, func(tx *store.Tx) error { return tx.AddResultTable(ctx, id, w.Tables[i]) })
	}
	for placings := range slices.Chunk(w.Placings, placingsPerCommit) {
		if err == nil {
			err = pacer.Write(ctx, func(tx *store.Tx) error { return tx.AddPlacings(ctx, id, placings) })
		}
	}
	return id, err
}

// Reopen makes final results provisional again. The reason goes into the audit log.
func (s *Service) Reopen(ctx context.Context, actor access.Actor, campaignID int64, reason string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	var check input.Checker
	reason = check.Required("reason", reason, maxReason)
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "results_reopen", AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		campaign := tx.Campaign
		tx.Reason = reason
		switch {
		case campaign.Purged():
			return problem.New(problem.Conflict, "results_purged")
		case !campaign.Final():
			return errNotFinal()
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		event := map[string]int64{"results_id": campaign.ResultsID}
		campaign.ResultsID, campaign.FinalAt = 0, 0
		if err := goLive(ctx, tx.Tx, campaign); err != nil {
			return err
		}
		// Marks can't be mended while the results are final.
		if err := tx.RequestRegradeOfAll(ctx, campaignID, actor.ID, s.Now().UnixMilli()); err != nil {
			return err
		}
		return outbox.Emit(ctx, tx.Tx, campaignID, s.Now(), outbox.ResultsReopened, event)
	})
}

func errNotFinal() error { return problem.New(problem.Conflict, "results_not_final") }
