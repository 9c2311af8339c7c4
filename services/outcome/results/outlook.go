package results

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/confirm"
	"daka/services/storage/boardstore"
)

// namedWinners is how many of a cut's winners the public page lists.
const namedWinners = 200

// Awards is how the awards stand, or how they ended. It holds nothing that may not be public.
type Awards struct {
	Stage     model.CampaignStage
	Totals    rankings.Totals
	Cuts      []Cut
	Finishers int64
	Draws     []model.Draw
	Winners   map[int64][]rankings.Row // the first of each tier, once the results are final
	Tiers     []model.Tier
	named     map[cutKey][]rankings.Row
	revision  int64
	contest   rankings.EligibleBoards
}

type cutKey struct {
	tier       int64
	awardBoard string
}

// WinnersOf returns the first winners of a tier in one arena.
func (o Awards) WinnersOf(cut Cut) []rankings.Row {
	return o.named[cutKey{tier: cut.ID, awardBoard: cut.AwardBoard.String()}]
}

// CutsOf returns a tier's cut in each of its arenas.
func (o Awards) CutsOf(tier model.Tier) []Cut {
	return slices.DeleteFunc(slices.Clone(o.Cuts), func(cut Cut) bool { return cut.ID != tier.ID })
}

// PassesOver reports whether the awards leave somebody on the boards out, so that a winner's rank may be lower than their award's.
func (o Awards) PassesOver() bool { return len(o.contest.Barred.Schools) > 0 }

// Digest goes into the form that confirms this outlook.
func (o Awards) Digest() confirm.Digest { return digest(o.Cuts, o.Finishers, o.revision) }

// Draw returns the draw that is in force, which is zero if there is none.
func (o Awards) Draw() model.Draw { return inForce(o.Draws) }

// Awards reads the awards off a campaign's boards.
func (s *Service) Awards(ctx context.Context, campaign *model.Campaign, view rankings.View) (o Awards, err error) {
	o.Stage, o.revision = campaign.StageAt(s.Now()), campaign.Revision
	league, err := view.OverallBoards(ctx)
	if err != nil {
		return o, err
	}
	if o.contest, err = league.Eligible(ctx, s.DB.Queries); err != nil {
		return o, err
	}
	if o.Tiers, err = s.DB.Tiers(ctx, campaign.ID); err != nil {
		return o, err
	}
	o.Cuts = cutsOf(o.Tiers, o.contest)
	if o.Totals, err = view.Totals(ctx); err != nil {
		return o, err
	}
	if o.Finishers, err = view.CheckedIn(ctx, FinishDays(campaign)); err != nil {
		return o, err
	}
	if o.Draws, err = s.DB.Draws(ctx, campaign.ID); err != nil || !campaign.Final() {
		return o, err
	}
	o.Winners, o.named = map[int64][]rankings.Row{}, map[cutKey][]rankings.Row{}
	for _, tier := range o.Tiers {
		kind := rankings.ParseAwardBoard(tier.Board).Kind
		if kind.Hidden(campaign) != nil || campaign.Purged() && kind.Unit() == rankings.Student {
			continue
		}
		if err := s.nameWinners(ctx, &o, campaign.ResultsID, tier, league); err != nil {
			return o, err
		}
	}
	return o, nil
}

// nameWinners lists equals as the boards do, so that those who were added first aren't the ones who are named.
func (s *Service) nameWinners(ctx context.Context, o *Awards, resultsID int64, tier model.Tier, league rankings.OverallBoards) error {
	placings, err := s.DB.TierPlacings(ctx, resultsID, tier.ID)
	if err != nil {
		return err
	}
	winners := map[string][]boardstore.Member{}
	for _, p := range placings {
		winners[p.Board] = append(winners[p.Board], boardstore.Member{ID: p.MemberID, Score: p.Score})
	}
	for _, cut := range o.CutsOf(tier) {
		key := cutKey{tier: tier.ID, awardBoard: cut.AwardBoard.String()}
		var ids []int64
		for _, member := range league.Order().Best(winners[key.awardBoard], namedWinners) {
			ids = append(ids, member.ID)
		}
		placed, err := s.DB.PlacedByID(ctx, resultsID, key.awardBoard, ids...)
		if err != nil {
			return err
		}
		for _, id := range ids {
			o.named[key] = append(o.named[key], league.PublicRow(placed[id]))
		}
		o.Winners[tier.ID] = append(o.Winners[tier.ID], o.named[key]...)
	}
	return nil
}

// Withheld counts the check-ins that the boards don't show yet, and would once results are announced.
func (s *Service) Withheld(ctx context.Context, campaign *model.Campaign, shown rankings.Totals) (int64, error) {
	students, _, err := s.Rankings.Attendance(ctx, campaign)
	var checkins int64
	for _, student := range students {
		for _, days := range student.Days {
			checkins += int64(bits.OnesCount8(days))
		}
	}
	return max(0, checkins-shown.Checkins), err
}

// Own is what a student's page says of the results.
type Own struct {
	LotNumber string           // if they are in the draw
	Honour    *CertificateText // the highest
	Others    int              // how many more certificates they have
}

// Own returns a student's part in the results.
func (s *Service) Own(ctx context.Context, campaign *model.Campaign, student model.Student, history scoring.History) (own Own, err error) {
	if !campaign.Announced() {
		return own, nil
	}
	honours, err := s.honours(ctx, campaign, rankings.Students, student.ID)
	if err != nil {
		return own, err
	}
	if len(honours) > 0 {
		own.Honour, own.Others = &honours[0], len(honours)-1
	}
	draws, err := s.DB.Draws(ctx, campaign.ID)
	if err != nil || inForce(draws).ID == 0 {
		return own, err
	}
	candidates, err := s.DB.Candidates(ctx, inForce(draws).ID)
	number := s.lotNumber(string(rankings.Students), student.ID)
	if strings.Contains(candidates, fmt.Sprint(" ", history.Overall, " ", number)) {
		own.LotNumber = number
	}
	return own, err
}
