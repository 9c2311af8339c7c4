package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/precompute"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Evidence is a flag with the data for its charts, which is read from the ledger each time and never stored.
type Evidence struct {
	Flag
	Own, Beside Plot // the example's day, in this place and in a typical class
}

// Plot is the times of one day's check-ins.
type Plot struct {
	Size int // the number of students on the class list
	Dots []Dot
	// From is the start of the close-up: the example's start, or else the start of the busiest stretch of the same length.
	From int64
}

// Dot is one check-in.
type Dot struct {
	At     int64
	Listed int // the child's position on the class list, from 0
}

// Evidence adds the chart data to some of a review queue's flags.
func (s *Service) Evidence(ctx context.Context, campaign *model.Campaign, queue Queue, flags []Flag) (evidence []Evidence, err error) {
	for _, flag := range flags {
		e := Evidence{Flag: flag}
		if flag.Signal.Timed() {
			if e.Own, err = s.plot(ctx, campaign, flag.Place, flag); err != nil {
				return nil, err
			}
			e.Own.From = flag.Example.From
			if e.Beside, err = s.plot(ctx, campaign, queue.found.Usual, flag); err != nil {
				return nil, err
			}
		}
		evidence = append(evidence, e)
	}
	return evidence, nil
}

// plot returns a place's check-ins on the day of a flag's example. It is empty if the place was removed after the review was made.
func (s *Service) plot(ctx context.Context, campaign *model.Campaign, place Place, flag Flag) (Plot, error) {
	_, students, err := findPlace(ctx, s.DB.Queries, access.Operator(), campaign.ID, place.SchoolID, place.ClassID)
	if problem.Is(err, problem.NotFound) {
		return Plot{}, nil
	}
	if err != nil {
		return Plot{}, err
	}
	day := flag.Example.Day
	entries, err := s.DB.EntriesBetween(ctx, idsOf(students), day, day)
	if err != nil {
		return Plot{}, fmt.Errorf("loading the day's entries: %w", err)
	}
	added := momentsOf(students, entries, campaign.Rules, day)
	listed := slices.Clone(students)
	normalize.Sort(listed, listName)
	// Teachers have two lists: the roster as it was imported, and the list sorted by number. Use the one that the check-ins follow more
	// closely.
	moments := momentsOf(listed, entries, campaign.Rules, day)
	position := func(child int32) int { return int(child) }
	if inOrder(distinct(added), position).surprise > inOrder(distinct(moments), position).surprise {
		moments = added
	}
	plot := Plot{Size: len(students)}
	for _, m := range moments {
		plot.Dots = append(plot.Dots, Dot{At: m.at, Listed: int(m.child)})
	}
	if most := busiest(moments, flag.Example.Until-flag.Example.From); len(most) > 0 {
		plot.From = most[0].at
	}
	return plot, nil
}

func momentsOf(list []model.Student, entries []model.Entry, rules scoring.Rules, day civil.Day) (moments []moment) {
	ledgers := model.EntriesByStudent(entries)
	for place, student := range list {
		for checkin := range (precompute.Child{Entries: ledgers[student.ID]}).Checkins(rules) {
			if hasOwnTime(checkin, day.Start(rules.Zone).UnixMilli()) {
				moments = append(moments, moment{at: checkin.MadeAt, child: int32(place)})
			}
		}
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Compare(a.at, b.at) })
	return moments
}

func idsOf(students []model.Student) []int64 {
	ids := make([]int64, len(students))
	for i, student := range students {
		ids[i] = student.ID
	}
	return ids
}

// findPlace returns a place and its students in the order they were added, without disqualified students.
func findPlace(
	ctx context.Context, q store.Queries, actor access.Actor, campaignID, schoolID, classID int64,
) (place Place, students []model.Student, err error) {
	school, err := actor.School(ctx, q, access.Administrator, campaignID, schoolID)
	if err != nil {
		return place, nil, err
	}
	classes, err := q.Classes(ctx, school.ID)
	if err != nil {
		return place, nil, fmt.Errorf("loading the classes: %w", err)
	}
	place = placeOf(school, model.Class{})
	classes = slices.DeleteFunc(classes, func(class model.Class) bool {
		return classID != 0 && class.ID != classID || classID == 0 && placeOf(school, class).ClassID != 0
	})
	if classID != 0 {
		if len(classes) == 0 {
			return place, nil, problem.New(problem.NotFound, "review_class_gone")
		}
		place.ClassID, place.Class = classID, classes[0].Label
	}
	students, err = q.StudentsOfClasses(ctx, classes...)
	if err != nil {
		return place, nil, fmt.Errorf("loading the students: %w", err)
	}
	return place, slices.DeleteFunc(students, func(student model.Student) bool { return student.Disqualified }), nil
}
