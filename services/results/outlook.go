package results

import (
	"context"
	"strings"

	"daka/services/rankings"
	"daka/services/scoring"
	"daka/services/store"
)

// namedWinners is how many of a tier's winners the public page lists.
const namedWinners = 200

// Outlook is how the awards stand, or how they ended. It holds nothing that may not be public.
type Outlook struct {
	Stage     store.Stage
	Totals    rankings.Totals
	Cuts      []Cut
	Finishers int64
	Draws     []store.Draw
	Winners   map[int64][]rankings.Row // the first of each tier, once the results are final
	revision  int64
}

// Digest goes into the form that confirms this outlook.
func (o Outlook) Digest() string { return digest(o.Cuts, o.Finishers, o.revision) }

// Draw returns the draw that is in force, which is zero if there is none.
func (o Outlook) Draw() store.Draw { return inForce(o.Draws) }

// Outlook reads the awards off a campaign's boards.
func (s *Service) Outlook(ctx context.Context, campaign *store.Campaign, view rankings.View) (o Outlook, err error) {
	o.Stage, o.revision = campaign.StageAt(s.Now()), campaign.Revision
	ladders, err := view.Ladders(ctx)
	if err != nil {
		return o, err
	}
	tiers, err := s.DB.Tiers(ctx, campaign.ID)
	if err != nil {
		return o, err
	}
	o.Cuts = cutsOf(tiers, ladders)
	if o.Totals, err = view.Totals(ctx); err != nil {
		return o, err
	}
	if o.Finishers, err = view.CheckedIn(ctx, FinishDays(campaign)); err != nil {
		return o, err
	}
	if o.Draws, err = s.DB.Draws(ctx, campaign.ID); err != nil || !campaign.Final() {
		return o, err
	}
	o.Winners = map[int64][]rankings.Row{}
	for i, tier := range tiers {
		o.Cuts[i].Winners = tier.Winners
		if campaign.Purged() && rankings.Kind(tier.Board) == rankings.Students {
			continue
		}
		winners, err := s.DB.Winners(ctx, campaign.ResultsID, tier.ID, namedWinners)
		if err != nil {
			return o, err
		}
		for _, p := range winners {
			row := rankings.Row{ID: p.MemberID, Rank: p.Rank, Name: rankings.PlacedName(p), School: p.School, Score: p.Score}
			o.Winners[tier.ID] = append(o.Winners[tier.ID], row)
		}
	}
	return o, nil
}

// Own is what a student's page says of the results.
type Own struct {
	LotNumber string // if they are in the draw
	Honour    *Honour
}

// Own returns a student's part in the results.
func (s *Service) Own(ctx context.Context, campaign *store.Campaign, student store.Student, history scoring.History) (own Own, err error) {
	if !campaign.Announced() {
		return own, nil
	}
	if own.Honour, err = s.honour(ctx, campaign, rankings.Students, student.ID); err != nil {
		return own, err
	}
	draws, err := s.DB.Draws(ctx, campaign.ID)
	if err != nil || inForce(draws).ID == 0 {
		return own, err
	}
	candidates, err := s.DB.Candidates(ctx, inForce(draws).ID)
	placing := store.Placing{Board: string(rankings.Students), MemberID: student.ID, Score: history.Overall}
	if strings.Contains(candidates, s.candidateLine(placing)) {
		own.LotNumber = s.lotNumber(placing.Board, student.ID)
	}
	return own, err
}
