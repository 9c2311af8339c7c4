package results

import (
	"context"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/outcome/review"
)

// Stake is an award that a school, or some of its classes or students, would win or draw lots for.
type Stake struct {
	Cut
	SchoolID int64
	Classes  []int64 // the class ID of each such student or class; 0 for the school itself
}

// StakesOf lists what a school, its classes and its students would win with the current boards.
func (s *Service) StakesOf(ctx context.Context, campaign *model.Campaign, schoolID int64) ([]Stake, error) {
	view, err := s.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return nil, err
	}
	awards, err := s.Awards(ctx, campaign, view)
	if err != nil {
		return nil, err
	}
	return s.stakes(ctx, campaign, awards, schoolID)
}

func (s *Service) stakes(ctx context.Context, campaign *model.Campaign, a Awards, schoolIDs ...int64) (stakes []Stake, err error) {
	var city []model.Placing
	classOf := map[int64]int64{}
	for _, id := range schoolIDs {
		students, err := a.eligible.StudentsOf(ctx, s.DB.Queries, id)
		if err != nil {
			return nil, err
		}
		for _, student := range students {
			city = append(city, student.Placing)
			classOf[student.MemberID] = student.ClassID
		}
	}
	for _, pick := range a.picks {
		if pick.Name != "" {
			classOf[pick.MemberID] = pick.ClassID
		}
	}
	tiers := make([]model.Tier, len(a.Cuts))
	for i, cut := range a.Cuts {
		tiers[i] = cut.Tier
	}
	unranked := rankings.UnrankedWinners(campaign, tiers, a.eligible.Barred, city, a.picks)
	awardBoards := byAwardBoard(a.Cuts)
	for _, cut := range a.Cuts {
		unit := cut.AwardBoard.Kind.Unit()
		winners := slices.DeleteFunc(slices.Clone(unranked), func(p model.Placing) bool { return p.TierID != cut.ID })
		if cut.AwardBoard.Ranks() {
			rivals := awardBoards[cut.AwardBoard.String()]
			winners = slices.DeleteFunc(a.eligible.Placings(cut.AwardBoard, city), func(p model.Placing) bool {
				best := slices.IndexFunc(rivals, func(rival Cut) bool { return rival.Winners > 0 && p.Score >= rival.Score })
				return best < 0 || rivals[best].ID != cut.ID || unit == rankings.District || a.eligible.Bars(p)
			})
		}
		bySchool := map[int64][]int64{}
		for _, p := range winners {
			class := map[rankings.Unit]int64{rankings.Student: classOf[p.MemberID], rankings.Class: p.MemberID}[unit]
			bySchool[p.SchoolID] = append(bySchool[p.SchoolID], class)
		}
		for _, id := range schoolIDs {
			if classes := bySchool[id]; classes != nil {
				stakes = append(stakes, Stake{Cut: cut, SchoolID: id, Classes: classes})
			}
		}
	}
	return stakes, nil
}

// ReviewWarnings lists the fair-play review's open cases against likely winners.
type ReviewWarnings struct {
	Cases   []review.Case
	Unknown bool // the review is being prepared
}

// Any reports whether there is something to warn of.
func (w ReviewWarnings) Any() bool { return w.Unknown || len(w.Cases) > 0 }

// ReviewWarnings finds the open flags on likely winners. A flag on any of a school's classes counts against the school's award.
func (s *Service) ReviewWarnings(ctx context.Context, actor access.Actor, campaign *model.Campaign, a Awards) (ReviewWarnings, error) {
	if len(a.Cuts) == 0 {
		return ReviewWarnings{}, nil
	}
	reviewQueue, err := s.Review.Queue(ctx, actor, campaign)
	if err != nil {
		return ReviewWarnings{}, err
	}
	var schools []int64
	for _, c := range reviewQueue.Cases {
		schools = append(schools, c.SchoolID)
	}
	stakes, err := s.stakes(ctx, campaign, a, slices.Compact(slices.Sorted(slices.Values(schools)))...)
	if err != nil {
		return ReviewWarnings{}, err
	}
	winsNothing := func(c review.Case) bool {
		return !slices.ContainsFunc(stakes, func(stake Stake) bool {
			return stake.SchoolID == c.SchoolID && (c.ClassID == 0 || stake.Classes[0] == 0 || slices.Contains(stake.Classes, c.ClassID))
		})
	}
	coversEveryDay := reviewQueue.AsOf.After((campaign.Last + 1).Start(campaign.Zone))
	return ReviewWarnings{Cases: slices.DeleteFunc(reviewQueue.Cases, winsNothing), Unknown: reviewQueue.Coming && !coversEveryDay}, nil
}
