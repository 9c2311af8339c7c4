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

// OwnRank is where one student stands on all the current boards. What belongs to a board that is off stays zero.
type OwnRank struct {
	Places     map[scoring.Span]Place
	Board      scoring.Period // the period of all the fields below
	School     Place
	SchoolPage bool // the school has a public one
	InDistrict bool // the school is in a district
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
	Tenths int64 // how many in ten of the students enrolled there have a lower score
	Tied   bool
}

// OwnRank ranks a student by their own ledger, so that a check-in counts before the next refresh.
func (v View) OwnRank(ctx context.Context, student model.Student, entries []scoring.Entry, span scoring.Span) (OwnRank, error) {
	history := scoring.Evaluate(v.campaign.Rules, entries, v.stored.Cutoff)
	own := OwnRank{Places: map[scoring.Span]Place{}, Board: span.Around(v.Current()), AsOf: v.stored.AsOf}
	if v.campaign.Final() {
		overall, err := v.finalScore(ctx, student.ID, scoring.Period{Span: scoring.Overall})
		if err != nil {
			return own, err
		}
		history.Overall = overall
	} else if !v.reader.Reachable() {
		return own, delayed(errUnreachable)
	}
	board, err := v.table(ctx, own.Board.String())
	if err != nil {
		return own, err
	}
	own.addGroups(v.campaign, board, student)
	if Students.Off(v.campaign) {
		return own, nil
	}
	own.addAreas(board, student, history.Score(own.Board))
	for _, span := range scoring.Spans() {
		period := span.Around(v.Current())
		t, err := v.table(ctx, period.String())
		if err != nil {
			return own, err
		}
		histogram := t.ranking(Query{Kind: Students}).histogram
		score := history.Score(period)
		own.Places[span] = placeOn(histogram, score)
		if period != own.Board {
			continue
		}
		if own.Tied, err = v.sharesScore(ctx, student.ID, period, histogram, score); err != nil {
			return own, err
		}
	}
	return own, nil
}

// sharesScore reports whether another student holds score. The histogram may not count this student's newest score yet,
// so a single holder may be someone else.
func (v View) sharesScore(
	ctx context.Context, studentID int64, period scoring.Period, histogram scoring.Histogram, score int64,
) (bool, error) {
	if holders := histogram.AtLeast(score) - histogram.AtLeast(score+1); holders != 1 {
		return holders > 1, nil
	}
	counted, err := v.score(ctx, studentID, period)
	return counted != score, err
}

func isShared(histogram scoring.Histogram, score int64) bool {
	return histogram.AtLeast(score)-histogram.AtLeast(score+1) > 1
}

// addGroups fills in the ranks of the student's school and class. It takes the campaign, since a table's may be outdated.
func (o *OwnRank) addGroups(campaign *model.Campaign, t *table, student model.Student) {
	d := t.directory
	if !Schools.Off(campaign) {
		o.School = t.ranking(Query{Kind: Schools}).place(student.SchoolID)
	}
	o.SchoolPage = d.rule.NamesSchool(student.SchoolID) && HasSchoolPages(campaign)
	class := d.classOf(student)
	o.InDistrict = d.classInfoOf(groupOf(class)).district != ""
	if class.ID == 0 || d.partial || Classes.Off(campaign) {
		return
	}
	classes := t.ranking(Query{Kind: Classes, School: student.SchoolID})
	if at := slices.IndexFunc(classes.groups, func(other entrant) bool { return other.ID == class.ID }); at >= 0 {
		start := max(0, min(at-nearRows/2, len(classes.groups)-nearRows))
		o.Classes = classes.rows(Classes, start+nearRows)[start:]
		o.ClassID = class.ID
		o.Class = classes.place(class.ID)
	}
}

// addAreas fills in the student's rank in their division and district.
func (o *OwnRank) addAreas(t *table, student model.Student, score int64) {
	d := t.directory
	class := d.classOf(student)
	if class.ID == 0 || d.partial {
		return
	}
	among := func(name string, query Query) GroupRank {
		enrolled := t.studentsIn(d.areaOf(query))
		// An area of one class would rank classmates against each other.
		if name == "" || score == 0 || enrolled <= t.classSize(class.ID).students {
			return GroupRank{}
		}
		histogram := t.ranking(query).histogram
		place := placeOn(histogram, score)
		behind := max(0, enrolled-max(histogram.AtLeast(score), place.Rank))
		return GroupRank{Name: name, Place: place, Tenths: 10 * behind / enrolled, Tied: isShared(histogram, score)}
	}
	in := d.classes[class.ID]
	division := d.divisions.Name(in.division)
	o.Division = among(division, Query{Kind: Students, Division: division})
	if !d.small[area{district: in.district}] {
		o.District = among(in.district, Query{Kind: Students, District: in.district})
	}
}
