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

// Awards is the current or final state of a campaign's awards.
type Awards struct {
	Stage     model.CampaignStage
	Totals    rankings.Totals
	Cuts      []Cut
	Finishers int64
	Draws     []model.Draw
	Unlisted  map[int64]bool           // the draws whose files aren't public; only PublicAwards sets it
	Winners   map[int64][]rankings.Row // each tier's first winners, once the results are final
	Tiers     []model.Tier
	named     map[cutKey][]rankings.Row
	revision  int64
	eligible  rankings.EligibleBoards
}

type cutKey struct {
	tier       int64
	awardBoard string
}

// WinnersOf returns the first winners of a tier on one award board.
func (a Awards) WinnersOf(cut Cut) []rankings.Row {
	return a.named[cutKey{tier: cut.ID, awardBoard: cut.AwardBoard.String()}]
}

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

// PublicAwards is like Awards, but classes' awards follow the public class boards, which take in corrections at midnight.
func (s *Service) PublicAwards(ctx context.Context, campaign *model.Campaign, view rankings.View) (Awards, error) {
	boards, err := view.PublicOverallBoards(ctx)
	if err != nil {
		return Awards{}, err
	}
	awards, err := s.awardsOn(ctx, campaign, view, boards)
	if err != nil {
		return Awards{}, err
	}
	awards.Unlisted = map[int64]bool{}
	for _, draw := range awards.Draws {
		candidates, err := s.DB.Candidates(ctx, draw.ID)
		if err != nil {
			return Awards{}, fmt.Errorf("loading the candidates: %w", err)
		}
		awards.Unlisted[draw.ID] = !listIsPublic(campaign, candidates)
	}
	return awards, nil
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
	a.Cuts = cutsOf(a.Tiers, a.eligible)
	if a.Totals, err = view.Totals(ctx); err != nil {
		return a, err
	}
	if a.Finishers, err = view.CheckedIn(ctx, FinishDays(campaign)); err != nil {
		return a, err
	}
	if a.Draws, err = s.DB.Draws(ctx, campaign.ID); err != nil {
		return a, fmt.Errorf("loading the draws: %w", err)
	}
	if !campaign.Final() {
		return a, nil
	}
	a.Winners, a.named = map[int64][]rankings.Row{}, map[cutKey][]rankings.Row{}
	for _, tier := range a.Tiers {
		kind := rankings.ParseAwardBoard(tier.Board).Kind
		if !kind.Public(campaign) || campaign.Purged() && kind.Unit() == rankings.Student {
			continue
		}
		if err := s.nameWinners(ctx, &a, campaign.ResultsID, tier, boards); err != nil {
			return a, err
		}
	}
	return a, nil
}

// nameWinners adds a tier's first winners to a. It breaks ties as the boards do, so that those who were enrolled first aren't favoured.
func (s *Service) nameWinners(ctx context.Context, a *Awards, resultsID int64, tier model.Tier, boards rankings.OverallBoards) error {
	placings, err := s.DB.TierPlacings(ctx, resultsID, tier.ID)
	if err != nil {
		return fmt.Errorf("loading the winners: %w", err)
	}
	winners := map[string][]boardstore.Member{}
	for _, p := range placings {
		winners[p.Board] = append(winners[p.Board], boardstore.Member{ID: p.MemberID, Score: p.Score})
	}
	for _, cut := range a.CutsOf(tier) {
		key := cutKey{tier: tier.ID, awardBoard: cut.AwardBoard.String()}
		var ids []int64
		for _, member := range boards.Order().Best(winners[key.awardBoard], namedWinners) {
			ids = append(ids, member.ID)
		}
		placed, err := s.DB.PlacingsByID(ctx, resultsID, key.awardBoard, ids...)
		if err != nil {
			return fmt.Errorf("loading the winners' names: %w", err)
		}
		for _, id := range ids {
			a.named[key] = append(a.named[key], boards.PublicRow(placed[id]))
		}
		a.Winners[tier.ID] = append(a.Winners[tier.ID], a.named[key]...)
	}
	return nil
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
}

// Own returns a student's part in the results.
func (s *Service) Own(ctx context.Context, campaign *model.Campaign, student model.Student, history scoring.History) (own Own, err error) {
	if !campaign.Announced() {
		return own, nil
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
