package results

import (
	"context"
	"slices"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/outcome/review"
)

// Stake is an award that some of one school stand to win, or to draw lots for.
type Stake struct {
	Cut
	SchoolID int64
	Classes  []int64 // of each student or class that does; 0 for the school itself
}

// StakesOf lists what a school, its classes and its students stand to win, as the boards are.
func (s *Service) StakesOf(ctx context.Context, campaign *model.Campaign, schoolID int64) ([]Stake, error) {
	view, err := s.Rankings.AwaitView(ctx, campaign)
	if err != nil {
		return nil, err
	}
	outlook, err := s.Awards(ctx, campaign, view)
	if err != nil {
		return nil, err
	}
	return s.stakes(ctx, outlook, schoolID)
}

func (s *Service) stakes(ctx context.Context, o Awards, schoolIDs ...int64) (stakes []Stake, err error) {
	var city []model.Placing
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
	awardBoards := byAwardBoard(o.Cuts)
	for _, cut := range o.Cuts {
		unit, rivals, bySchool := cut.AwardBoard.Kind.Unit(), awardBoards[cut.AwardBoard.String()], map[int64][]int64{}
		for _, p := range o.contest.Placings(cut.AwardBoard, city) {
			best := slices.IndexFunc(rivals, func(rival Cut) bool { return rival.Winners > 0 && p.Score >= rival.Score })
			if best < 0 || rivals[best].ID != cut.ID || unit == rankings.District || o.contest.Bars(p) {
				continue
			}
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

// ReviewWarnings are what the fair-play review has against the winners.
type ReviewWarnings struct {
	Cases   []review.Case
	Unknown bool // the review is being prepared
}

// Any reports whether there is something to warn of.
func (d ReviewWarnings) Any() bool { return d.Unknown || len(d.Cases) > 0 }

// ReviewWarnings finds the open flags on those who stand to win. A school answers for each of its classes.
func (s *Service) ReviewWarnings(ctx context.Context, actor access.Actor, campaign *model.Campaign, o Awards) (ReviewWarnings, error) {
	if len(o.Cuts) == 0 {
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
	stakes, err := s.stakes(ctx, o, slices.Compact(slices.Sorted(slices.Values(schools)))...)
	winsNothing := func(c review.Case) bool {
		return !slices.ContainsFunc(stakes, func(stake Stake) bool {
			return stake.SchoolID == c.SchoolID && (c.ClassID == 0 || stake.Classes[0] == 0 || slices.Contains(stake.Classes, c.ClassID))
		})
	}
	coversEveryDay := reviewQueue.AsOf.After((campaign.Last + 1).Start(campaign.Zone))
	return ReviewWarnings{Cases: slices.DeleteFunc(reviewQueue.Cases, winsNothing), Unknown: reviewQueue.Coming && !coversEveryDay}, err
}
