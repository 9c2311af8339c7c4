package results

import (
	"context"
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
	Answer confirm.Answer // confirms the Awards that were shown
	Early  bool           // end the appeal period now
	// HeedWarnings refuses the confirmation while there are ReviewWarnings. Staff who have read the warnings can confirm without it.
	HeedWarnings bool
}

// checkConfirmable returns why the results can't be confirmed yet, or nil.
func (s *Service) checkConfirmable(o outcome, form Confirmation) error {
	if err := form.Answer.Check(digest(o.cuts, o.finishers, o.campaign.Revision)); err != nil {
		return err
	}
	switch {
	case slices.ContainsFunc(o.cuts, Cut.Open):
		return problem.New(problem.Conflict, "results_ties_open")
	case o.draw.ID != 0 && !o.drawStands:
		return problem.New(problem.Conflict, "draw_outdated")
	case (o.candidates != "" || o.draw.ID != 0) && o.draw.Seed == "":
		return problem.New(problem.Conflict, "draw_needed")
	case !form.Early && o.campaign.Today(s.Now()) <= o.campaign.AppealUntil:
		return problem.InField("early", "results_appeals_open")
	default:
		return nil
	}
}

// Confirm makes the results final. It stores the snapshot in many short transactions, and the last one puts it into effect.
func (s *Service) Confirm(ctx context.Context, actor access.Actor, campaignID int64, form Confirmation) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	o, err := s.computeOutcome(ctx, campaignID, true)
	if err != nil {
		return err
	}
	if err := s.checkConfirmable(o, form); err != nil {
		return err
	}
	if form.HeedWarnings {
		warnings, err := s.ReviewWarnings(ctx, actor, &o.campaign, Awards{Cuts: o.cuts, eligible: o.eligible, picks: o.picks})
		if err != nil {
			return err
		}
		if warnings.Any() {
			return problem.InField("despite_flags", "results_flags_open")
		}
	}
	o.Placings = s.award(o)
	resultsID, err := s.storeSnapshot(ctx, o)
	if err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "results_confirm"}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		campaign := tx.Campaign
		if o.outdatedBy(campaign) {
			return errResultsChanged()
		}
		campaign.ResultsID, campaign.FinalAt = resultsID, s.Now().UnixMilli()
		var winners int64
		byTier := map[int64]int64{}
		for _, cut := range o.cuts {
			winners += cut.Winners
			byTier[cut.ID] += cut.Winners
		}
		tiers, err := tx.Tiers(ctx, campaignID)
		if err != nil {
			return fmt.Errorf("loading the tiers: %w", err)
		}
		for _, tier := range tiers {
			if err := tx.SetWinners(ctx, tier.ID, byTier[tier.ID]); err != nil {
				return fmt.Errorf("storing the number of winners: %w", err)
			}
		}
		tx.Detail = fmt.Sprintf("winners %d, finishers %d, appeals until %s", winners, o.finishers, campaign.AppealUntil)
		if err := tx.SaveEnding(ctx, *campaign); err != nil {
			return fmt.Errorf("marking the campaign final: %w", err)
		}
		// The per-student board must keep dividing by today's enrolments.
		if err := tx.LockEnrolments(ctx, campaignID, o.Classes); err != nil {
			return fmt.Errorf("locking the enrolments: %w", err)
		}
		event := map[string]int64{"results_id": resultsID, "winners": winners, "finishers": o.finishers}
		return outbox.Emit(ctx, tx.Tx, campaignID, s.Now(), outbox.ResultsFinal, event)
	})
}

// award returns the placings with their tiers set. On the board of a district or a division, it keeps only the winners.
func (s *Service) award(o outcome) []model.Placing {
	places, taken := map[string]int64{}, map[string]int64{}
	remaining := termsOf(o.candidates)
	for _, lot := range drawLots(o.fixed, o.draw.Seed) {
		if remaining[lot.line] {
			places[lot.line] = taken[lot.tie()]
			taken[lot.tie()]++
		}
	}
	awardBoards := byAwardBoard(o.cuts)
	histograms := map[string]scoring.Histogram{}
	for name, cuts := range awardBoards {
		if cuts[0].AwardBoard.Ranks() {
			histograms[name] = o.eligible.Histogram(cuts[0].AwardBoard)
		}
	}
	for i, placing := range o.Placings {
		if placing.TierID != 0 || o.eligible.Bars(placing) {
			continue
		}
		placing.Rank = histograms[placing.Board].Rank(placing.Score) // among those who can win
		var lot int64
		if inDraw(awardBoards[placing.Board], placing) {
			lot = places[s.candidateLine(placing)]
		}
		o.Placings[i].TierID = tierOf(awardBoards[placing.Board], placing, lot)
	}
	return slices.DeleteFunc(o.Placings, func(p model.Placing) bool { return p.TierID == 0 && rankings.ParseAwardBoard(p.Board).By != "" })
}

// storeSnapshot stores the final results without putting them into effect. If they never take effect, the sweep job removes them.
func (s *Service) storeSnapshot(ctx context.Context, o outcome) (id int64, err error) {
	pacer := s.DB.Pacer()
	err = pacer.Write(ctx, func(tx *store.Tx) error {
		id, err = tx.StartResults(ctx, o.campaign.ID, s.Now().UnixMilli())
		if err != nil {
			return err
		}
		if err := tx.SetResultClasses(ctx, id, o.Classes); err != nil {
			return err
		}
		return tx.SetResultBarred(ctx, id, o.eligible.Barred)
	})
	if err != nil {
		return 0, fmt.Errorf("starting the results snapshot: %w", err)
	}
	for _, table := range slices.Concat(o.Tables, o.Turnouts) {
		if err := pacer.Write(ctx, func(tx *store.Tx) error { return tx.AddResultTable(ctx, id, table) }); err != nil {
			return 0, fmt.Errorf("storing a result table: %w", err)
		}
	}
	for placings := range slices.Chunk(o.Placings, placingsPerCommit) {
		if err := pacer.Write(ctx, func(tx *store.Tx) error { return tx.AddPlacings(ctx, id, placings) }); err != nil {
			return 0, fmt.Errorf("storing the placings: %w", err)
		}
	}
	return id, nil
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
		if err := reserveSerials(ctx, tx.Queries, campaign); err != nil {
			return err
		}
		if err := goLive(ctx, tx.Tx, campaign); err != nil {
			return err
		}
		// Regrades don't run while results are final, so every day's marks must be checked now.
		if err := tx.RequestRegradeOfAll(ctx, campaignID, actor.ID, s.Now().UnixMilli()); err != nil {
			return fmt.Errorf("requesting a regrade: %w", err)
		}
		return outbox.Emit(ctx, tx.Tx, campaignID, s.Now(), outbox.ResultsReopened, event)
	})
}

func errNotFinal() error { return problem.New(problem.Conflict, "results_not_final") }
