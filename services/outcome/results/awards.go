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
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Awards is the current or final state of a campaign's awards.
type Awards struct {
	Stage     model.CampaignStage
	Totals    rankings.Totals
	Cuts      []Cut
	Finishers int64
	Draws     []model.Draw
	Tiers     []model.Tier
	// DrawOutdated is Service.DrawOutdated. Only PublicAwards sets it, and Unlisted.
	DrawOutdated bool
	Unlisted     map[int64]bool // the draws whose files aren't public
	listed       map[cutKey]Listed
	revision     int64
	eligible     rankings.EligibleBoards
	picks        []model.Pick
}

// WinnersOf returns the first winners of a tier on one award board, as PublicAwards named them.
func (a Awards) WinnersOf(cut Cut) Listed { return a.listed[cut.key()] }

// CutsOf returns a tier's cut on each of its award boards.
func (a Awards) CutsOf(tier model.Tier) []Cut {
	return slices.DeleteFunc(slices.Clone(a.Cuts), func(cut Cut) bool { return cut.ID != tier.ID })
}

// PassesOver reports whether a school is barred from the awards, so that a winner's rank on the boards may be lower than the award
// suggests.
func (a Awards) PassesOver() bool { return len(a.eligible.Barred.Schools) > 0 }

// WithholdsDistrict reports whether a cut is of a district that is too small to be named in public.
func (a Awards) WithholdsDistrict(cut Cut) bool {
	return a.eligible.WithholdsDistrict(cut.Query.District)
}

// Digest identifies these awards in the form that confirms the results.
func (a Awards) Digest() confirm.Digest { return digest(a.Cuts, a.Finishers, a.revision) }

// Draw returns the draw that is in force, which is zero if there is none.
func (a Awards) Draw() model.Draw { return inForce(a.Draws) }

// Awards computes the awards from a campaign's boards, as staff would confirm them now.
func (s *Service) Awards(ctx context.Context, campaign *model.Campaign, view rankings.View) (Awards, error) {
	boards, err := view.OverallBoards(ctx)
	if err != nil {
		return Awards{}, err
	}
	return s.awardsOn(ctx, campaign, view, boards)
}

func (s *Service) awardsOn(
	ctx context.Context, campaign *model.Campaign, view rankings.View, boards rankings.OverallBoards,
) (a Awards, err error) {
	a.Stage = campaign.StageAt(s.Now())
	a.revision = campaign.Revision
	if a.eligible, err = boards.Eligible(ctx, s.DB.Queries); err != nil {
		return a, err
	}
	if a.Tiers, err = s.DB.Tiers(ctx, campaign.ID); err != nil {
		return a, fmt.Errorf("loading the tiers: %w", err)
	}
	if a.picks, err = picksFor(ctx, s.DB.Queries, campaign, a.Tiers); err != nil {
		return a, err
	}
	if a.Cuts, err = a.cutsOn(ctx, campaign, view); err != nil {
		return a, err
	}
	if a.Totals, err = view.Totals(ctx); err != nil {
		return a, err
	}
	if a.Finishers, err = view.CheckedIn(ctx, FinishDays(campaign)); err != nil {
		return a, err
	}
	if a.Draws, err = s.DB.Draws(ctx, campaign.ID); err != nil {
		return a, fmt.Errorf("loading the draws: %w", err)
	}
	return a, nil
}

// cutsOn returns the cuts of all tiers, counted on the boards.
func (a Awards) cutsOn(ctx context.Context, campaign *model.Campaign, view rankings.View) ([]Cut, error) {
	winners := map[int64]int64{}
	for _, pick := range a.picks {
		if pick.Wins(a.eligible.Barred) {
			winners[pick.TierID]++
		}
	}
	var taken int64
	for _, tier := range a.Tiers {
		if campaign.Final() {
			winners[tier.ID] = tier.Winners
		} else if tier.Measure == model.ByDays {
			reach, err := view.CheckedIn(ctx, int(tier.Bound))
			if err != nil {
				return nil, err
			}
			for _, days := range a.eligible.BarredDays {
				if int64(days) >= tier.Bound {
					reach--
				}
			}
			reach = max(reach, taken) // a barred student's ledger may be ahead of the boards
			winners[tier.ID], taken = reach-taken, reach
		}
	}
	return append(cutsOf(a.Tiers, a.eligible), unrankedCuts(a.Tiers, winners)...), nil
}

// picksFor loads the judges' picks, unless no tier needs them.
func picksFor(ctx context.Context, q store.Queries, campaign *model.Campaign, tiers []model.Tier) ([]model.Pick, error) {
	if campaign.Final() || !slices.ContainsFunc(tiers, func(tier model.Tier) bool { return tier.Measure == model.ByJudges }) {
		return nil, nil
	}
	picks, err := q.Picks(ctx, campaign.ID)
	if err != nil {
		return nil, fmt.Errorf("loading the judges' picks: %w", err)
	}
	return picks, nil
}

// Withheld counts the check-ins that the boards don't show yet, but will show once results are announced.
func (s *Service) Withheld(ctx context.Context, campaign *model.Campaign, shown rankings.Totals) (int64, error) {
	students, _, err := s.Rankings.Attendance(ctx, campaign)
	if err != nil {
		return 0, err
	}
	var checkins int64
	for _, student := range students {
		for _, days := range student.Days {
			checkins += int64(bits.OnesCount8(days))
		}
	}
	return max(0, checkins-shown.Checkins), nil
}

// Own is what a student's page says of the results.
type Own struct {
	LotNumber   string           // set if the student is in the draw
	Certificate *CertificateText // the highest certificate
	Others      int              // how many more certificates they have
	Prospects   []Prospect       // what they stand to win, while the results are provisional
}

// Own returns a student's part in the results.
func (s *Service) Own(ctx context.Context, campaign *model.Campaign, student model.Student, history scoring.History) (own Own, err error) {
	if !campaign.Announced() {
		return own, nil
	}
	if !campaign.Final() {
		r, err := s.latestRoll(ctx, campaign)
		if problem.Is(err, problem.Unavailable) {
			r = &roll{} // the child's page doesn't wait for the boards
		} else if err != nil {
			return own, err
		}
		if !student.Disqualified {
			own.Prospects = r.prospectsOf(student.ID)
		}
		if r.drawOutdated {
			return own, nil
		}
	}
	certificates, err := s.certificatesOf(ctx, campaign, rankings.Students, student.ID)
	if err != nil {
		return own, err
	}
	if len(certificates) > 0 {
		own.Certificate, own.Others = &certificates[0], len(certificates)-1
	}
	draws, err := s.DB.Draws(ctx, campaign.ID)
	if err != nil {
		return own, fmt.Errorf("loading the draws: %w", err)
	}
	draw := inForce(draws)
	if draw.ID == 0 {
		return own, nil
	}
	candidates, err := s.DB.Candidates(ctx, draw.ID)
	if err != nil {
		return own, fmt.Errorf("loading the candidates: %w", err)
	}
	number := s.lotNumber(string(rankings.Students), student.ID)
	if strings.Contains(candidates, fmt.Sprint(" ", history.Overall, " ", number)) {
		own.LotNumber = number
	}
	return own, nil
}
