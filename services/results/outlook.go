package results

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"daka/services/board"
	"daka/services/confirm"
	"daka/services/rankings"
	"daka/services/scoring"
	"daka/services/store"
)

// namedWinners is how many of a cut's winners the public page lists.
const namedWinners = 200

// Outlook is how the awards stand, or how they ended. It holds nothing that may not be public.
type Outlook struct {
	Stage     store.Stage
	Totals    rankings.Totals
	Cuts      []Cut
	Finishers int64
	Draws     []store.Draw
	Winners   map[int64][]rankings.Row // the first of each tier, once the results are final
	Tiers     []store.Tier
	named     map[cutKey][]rankings.Row
	revision  int64
	contest   rankings.Contest
}

type cutKey struct {
	tier  int64
	arena string
}

// WinnersOf returns the first winners of a tier in one arena.
func (o Outlook) WinnersOf(cut Cut) []rankings.Row {
	return o.named[cutKey{cut.ID, cut.Arena.String()}]
}

// CutsOf returns a tier's cut in each of its arenas.
func (o Outlook) CutsOf(tier store.Tier) []Cut {
	return slices.DeleteFunc(slices.Clone(o.Cuts), func(cut Cut) bool { return cut.ID != tier.ID })
}

// PassesOver reports whether the awards leave somebody on the boards out, so that a winner's rank may be lower than their award's.
func (o Outlook) PassesOver() bool { return len(o.contest.Barred.Schools) > 0 }

// Digest goes into the form that confirms this outlook.
func (o Outlook) Digest() confirm.Digest { return digest(o.Cuts, o.Finishers, o.revision) }

// Draw returns the draw that is in force, which is zero if there is none.
func (o Outlook) Draw() store.Draw { return inForce(o.Draws) }

// Outlook reads the awards off a campaign's boards.
func (s *Service) Outlook(ctx context.Context, campaign *store.Campaign, view rankings.View) (o Outlook, err error) {
	o.Stage, o.revision = campaign.StageAt(s.Now()), campaign.Revision
	league, err := view.League(ctx)
	if err != nil {
		return o, err
	}
	if o.contest, err = league.Contest(ctx, s.DB.Queries); err != nil {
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
		kind := rankings.ArenaOf(tier.Board).Kind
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
func (s *Service) nameWinners(ctx context.Context, o *Outlook, resultsID int64, tier store.Tier, league rankings.League) error {
	placings, err := s.DB.TierPlacings(ctx, resultsID, tier.ID)
	if err != nil {
		return err
	}
	winners := map[string][]board.Member{}
	for _, p := range placings {
		winners[p.Board] = append(winners[p.Board], board.Member{ID: p.MemberID, Score: p.Score})
	}
	for _, cut := range o.CutsOf(tier) {
		key := cutKey{tier.ID, cut.Arena.String()}
		var ids []int64
		for _, member := range league.Order().Best(winners[key.arena], namedWinners) {
			ids = append(ids, member.ID)
		}
		placed, err := s.DB.PlacedByID(ctx, resultsID, key.arena, ids...)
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
func (s *Service) Withheld(ctx context.Context, campaign *store.Campaign, shown rankings.Totals) (int64, error) {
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
	LotNumber string  // if they are in the draw
	Honour    *Honour // the highest
	Others    int     // how many more certificates they have
}

// Own returns a student's part in the results.
func (s *Service) Own(ctx context.Context, campaign *store.Campaign, student store.Student, history scoring.History) (own Own, err error) {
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
