package results

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/platform/problem"
)

const (
	// WinnersPerPage is how many of a cut's winners one public page lists.
	WinnersPerPage = 200
	// With many cuts the results page lists fewer of each, down to fewestListed, so that it names about namedOnResults in all.
	namedOnResults = 2000
	fewestListed   = 5
)

// Listed is some of one cut's winners, as public pages name them.
type Listed struct {
	Sure, Tied []rankings.Row // Tied are in a tie for the last places, which is yet to be settled
	More       bool           // others follow
	Unranked   bool           // see rankings.OverallBoards.HidesScores
	// FromDraw is how many more will win the award by losing the draw for a higher one.
	FromDraw int64
}

// Len returns how many are listed.
func (l Listed) Len() int { return len(l.Sure) + len(l.Tied) }

// PublicAwards is like Awards, but names the first winners once results are announced. Classes' awards follow the public class boards,
// which take in corrections at midnight.
func (s *Service) PublicAwards(ctx context.Context, campaign *model.Campaign, view rankings.View) (Awards, error) {
	a, err := s.publicCuts(ctx, campaign, view)
	if err != nil || !campaign.Announced() {
		return a, err
	}
	a.Unlisted = map[int64]bool{}
	for _, draw := range a.Draws {
		candidates, err := s.DB.Candidates(ctx, draw.ID)
		if err != nil {
			return Awards{}, fmt.Errorf("loading the candidates: %w", err)
		}
		a.Unlisted[draw.ID] = !listIsPublic(campaign, candidates)
	}
	r, err := s.roll(ctx, campaign, view)
	if err != nil {
		return Awards{}, err
	}
	a.DrawOutdated, a.listed = r.drawOutdated, map[cutKey]Listed{}
	count := min(WinnersPerPage, max(fewestListed, namedOnResults/max(1, len(a.Cuts))))
	for _, cut := range a.Cuts {
		if !cut.AwardBoard.Kind.Public(campaign) {
			continue
		}
		if a.listed[cut.key()], err = a.list(ctx, view, cut, r.public[cut.key()], 0, count); err != nil {
			return Awards{}, err
		}
	}
	return a, nil
}

func (s *Service) publicCuts(ctx context.Context, campaign *model.Campaign, view rankings.View) (Awards, error) {
	boards, err := view.PublicOverallBoards(ctx)
	if err != nil {
		return Awards{}, err
	}
	return s.awardsOn(ctx, campaign, view, boards)
}

// ListRequest asks for one page of the winners of a tier. Both numbers count from 1.
type ListRequest struct {
	TierID int64
	Group  int // the district's or division's position among the tier's cuts; an ID would give a small district away
	Page   int
}

// PublicList is one page of a cut's winners.
type PublicList struct {
	Listed
	Cut    Cut
	Awards Awards
}

// PublicList returns one page of a cut's winners.
func (s *Service) PublicList(ctx context.Context, campaign *model.Campaign, view rankings.View, asked ListRequest) (PublicList, error) {
	missing := problem.New(problem.NotFound, "no_page")
	if !campaign.Announced() {
		return PublicList{}, missing
	}
	// The roll is cached, so asking for a page that doesn't exist costs little.
	r, err := s.roll(ctx, campaign, view)
	if err != nil {
		return PublicList{}, err
	}
	cuts := Awards{Cuts: r.cuts}.CutsOf(model.Tier{ID: asked.TierID})
	if asked.Group < 1 || asked.Group > len(cuts) || !cuts[0].AwardBoard.Kind.Public(campaign) {
		return PublicList{}, missing
	}
	key := cuts[asked.Group-1].key()
	winners := r.public[key]
	if asked.Page < 1 || asked.Page > 1+max(0, len(winners)-1)/WinnersPerPage {
		return PublicList{}, missing
	}
	a, err := s.publicCuts(ctx, campaign, view)
	if err != nil {
		return PublicList{}, err
	}
	at := slices.IndexFunc(a.Cuts, func(cut Cut) bool { return cut.key() == key })
	if at < 0 {
		return PublicList{}, missing
	}
	cut := a.Cuts[at]
	listed, err := a.list(ctx, view, cut, winners, (asked.Page-1)*WinnersPerPage, WinnersPerPage)
	return PublicList{Listed: listed, Cut: cut, Awards: a}, err
}

// list names count of a cut's winners, after skipping some.
func (a Awards) list(ctx context.Context, view rankings.View, cut Cut, winners []winner, skip, count int) (l Listed, err error) {
	if !cut.Contested && a.Stage != model.StageFinal && slices.ContainsFunc(a.Cuts, cut.followsDraw) {
		l.FromDraw = max(0, cut.Winners-int64(len(winners)))
	}
	l.More = len(winners) > skip+count
	var placings []model.Placing
	tied := map[int64]bool{}
	for _, w := range winners[skip:min(len(winners), skip+count)] {
		placings = append(placings, w.placing(cut.AwardBoard))
		tied[w.memberID] = w.tied
	}
	if len(placings) == 0 {
		return l, nil
	}
	if l.Unranked = a.eligible.HidesScores(cut.AwardBoard, placings); l.Unranked {
		slices.SortFunc(placings, func(a, b model.Placing) int { return cmp.Compare(a.MemberID, b.MemberID) })
	}
	rows, err := view.PublicRows(ctx, a.eligible.OverallBoards, cut.AwardBoard, placings)
	if err != nil {
		return Listed{}, fmt.Errorf("naming the winners: %w", err)
	}
	for _, row := range rows {
		if tied[row.ID] {
			l.Tied = append(l.Tied, row)
		} else {
			l.Sure = append(l.Sure, row)
		}
	}
	return l, nil
}

// followsDraw reports whether a higher cut on the same award board draws lots.
func (c Cut) followsDraw(other Cut) bool {
	return other.AwardBoard == c.AwardBoard && other.ByLots() && other.reach < c.reach
}
