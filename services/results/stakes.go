package results

import (
	"context"
	"slices"

	"daka/services/access"
	"daka/services/rankings"
	"daka/services/review"
	"daka/services/store"
)

// Stake is an award that some of one school stand to win, or to draw lots for.
type Stake struct {
	Cut
	SchoolID int64
	Classes  []int64 // of each student or class that does; 0 for the school itself
}

// StakesOf lists what a school, its classes and its students stand to win, as the boards are.
func (s *Service) StakesOf(ctx context.Context, campaign *store.Campaign, schoolID int64) ([]Stake, error) {
	view, err := s.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return nil, err
	}
	outlook, err := s.Outlook(ctx, campaign, view)
	if err != nil {
		return nil, err
	}
	return s.stakes(ctx, outlook, schoolID)
}

func (s *Service) stakes(ctx context.Context, o Outlook, schoolIDs ...int64) (stakes []Stake, err error) {
	var city []store.Placing
	classOf := map[int64]int64{}
	for _, id := range schoolIDs {
		students, err := o.contest.StudentsOf(ctx, s.DB.Queries, id)
		if err != nil {
			return nil, err
		}
		for _, student := range students {
			city, classOf[student.MemberID] = append(city, student.Placing), student.ClassID
		}
	}
	arenas := byArena(o.Cuts)
	for _, cut := range o.Cuts {
		unit, rivals, bySchool := cut.Arena.Kind.Unit(), arenas[cut.Arena.String()], map[int64][]int64{}
		for _, p := range o.contest.Placings(cut.Arena, city) {
			best := slices.IndexFunc(rivals, func(rival Cut) bool { return rival.Winners > 0 && p.Score >= rival.Score })
			if best < 0 || rivals[best].ID != cut.ID || unit == rankings.District || o.contest.Bars(p) {
				continue
			}
			class := map[rankings.Unit]int64{rankings.Student: classOf[p.MemberID], rankings.Class: p.MemberID}[unit]
			bySchool[p.SchoolID] = append(bySchool[p.SchoolID], class)
		}
		for _, id := range schoolIDs {
			if classes := bySchool[id]; classes != nil {
				stakes = append(stakes, Stake{cut, id, classes})
			}
		}
	}
	return stakes, nil
}

// Doubts are what the fair-play review has against the winners.
type Doubts struct {
	Cases   []review.Case
	Unknown bool // the review is being prepared
}

// Any reports whether there is something to warn of.
func (d Doubts) Any() bool { return d.Unknown || len(d.Cases) > 0 }

// Doubts finds the open flags on those who stand to win. A school answers for each of its classes.
func (s *Service) Doubts(ctx context.Context, actor access.Actor, campaign *store.Campaign, o Outlook) (Doubts, error) {
	if len(o.Cuts) == 0 {
		return Doubts{}, nil
	}
	docket, err := s.Review.Docket(ctx, actor, campaign)
	if err != nil {
		return Doubts{}, err
	}
	var schools []int64
	for _, c := range docket.Cases {
		schools = append(schools, c.SchoolID)
	}
	stakes, err := s.stakes(ctx, o, slices.Compact(slices.Sorted(slices.Values(schools)))...)
	winsNothing := func(c review.Case) bool {
		return !slices.ContainsFunc(stakes, func(stake Stake) bool {
			return stake.SchoolID == c.SchoolID && (c.ClassID == 0 || stake.Classes[0] == 0 || slices.Contains(stake.Classes, c.ClassID))
		})
	}
	coversEveryDay := docket.AsOf.After((campaign.Last + 1).Start(campaign.Zone))
	return Doubts{slices.DeleteFunc(docket.Cases, winsNothing), docket.Coming && !coversEveryDay}, err
}
