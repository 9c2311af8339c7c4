package rankings

import (
	"context"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

// nearRows is how many classes a student's page shows.
const nearRows = 5

// OwnRank is where one student stands on all the current boards.
type OwnRank struct {
	Places     map[scoring.Span]Place
	Board      scoring.Period // that of all the rest
	School     Place
	SchoolPage bool // the school is large enough to have one
	Tied       bool // someone else holds the same score on Board
	AsOf       time.Time

	Classes            []Row // of their school, around their own; none unless that is ranked
	ClassID            int64
	Class              Place
	Division, District GroupRank
}

// GroupRank is a student's place in their division or their district. It is zero if they have neither, or no score.
type GroupRank struct {
	Name string
	Place
	Tenths int64 // of those enrolled there, how many in ten have less
	Tied   bool
}

// OwnRank ranks a student by their own ledger, so that a check-in counts before the next refresh.
func (v View) OwnRank(ctx context.Context, student model.Student, entries []scoring.Entry, span scoring.Span) (OwnRank, error) {
	history := scoring.Evaluate(v.campaign.Rules, entries, v.stored.Cutoff)
	standing := OwnRank{Places: map[scoring.Span]Place{}, Board: span.Around(v.Current()), AsOf: v.stored.AsOf}
	var err error
	if v.campaign.Final() {
		history.Overall, err = v.finalScore(ctx, student.ID, scoring.Period{Span: scoring.Overall})
	} else if !v.reader.Reachable() {
		err = delayed(errUnreachable)
	}
	if err != nil {
		return standing, err
	}
	for _, span := range scoring.Spans() {
		period := span.Around(v.Current())
		t, err := v.table(ctx, period.String())
		if err != nil {
			return standing, err
		}
		histogram, score := t.ranking(Query{Kind: Students}).histogram, history.Score(period)
		if standing.Places[span] = placeOn(histogram, score); period == standing.Board {
			standing.addNear(t, student, score)
			if standing.Tied, err = v.sharesScore(ctx, student.ID, period, histogram, score); err != nil {
				return standing, err
			}
		}
	}
	return standing, nil
}

// sharesScore allows for a ladder that doesn't count the student's newest score yet, so that its one holder is someone else.
func (v View) sharesScore(ctx context.Context, studentID int64, period scoring.Period, histogram scoring.Histogram, score int64) (bool, error) {
	if holders := histogram.AtLeast(score) - histogram.AtLeast(score+1); holders != 1 {
		return holders > 1, nil
	}
	counted, err := v.score(ctx, studentID, period)
	return counted != score, err
}

func isShared(histogram scoring.Histogram, score int64) bool {
	return histogram.AtLeast(score)-histogram.AtLeast(score+1) > 1
}

func (s *OwnRank) addNear(t *table, student model.Student, score int64) {
	d := t.directory
	s.School, s.SchoolPage = t.ranking(Query{Kind: Schools}).place(student.SchoolID), d.rule.NamesSchool(student.SchoolID)
	class := d.classOf(student)
	if class.ID == 0 || d.partial {
		return
	}
	if t.campaign.ClassBoards != model.ClassBoardsOff {
		classes := t.ranking(Query{Kind: Classes, School: student.SchoolID})
		if at := slices.IndexFunc(classes.groups, func(other entrant) bool { return other.ID == class.ID }); at >= 0 {
			start := max(0, min(at-nearRows/2, len(classes.groups)-nearRows))
			s.Classes, s.ClassID, s.Class = classes.rows(Classes, start+nearRows)[start:], class.ID, classes.place(class.ID)
		}
	}
	among := func(name string, query Query) GroupRank {
		enrolled := d.enrolledIn(d.areaOf(query))
		if name == "" || score == 0 || enrolled <= class.Enrolled { // that would rank classmates
			return GroupRank{}
		}
		histogram := t.ranking(query).histogram
		place := placeOn(histogram, score)
		behind := max(0, enrolled-max(histogram.AtLeast(score), place.Rank))
		return GroupRank{Name: name, Place: place, Tenths: 10 * behind / enrolled, Tied: isShared(histogram, score)}
	}
	in := d.seats[class.ID]
	division := d.divisions.Name(in.division)
	s.Division = among(division, Query{Kind: Students, Division: division})
	s.District = among(in.district, Query{Kind: Students, District: in.district})
}
