package rankings

import (
	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// Kind says who is ranked on a board, and by what.
type Kind string

// The kinds of board.
const (
	Students      Kind = "students"
	Classes       Kind = "classes"
	Schools       Kind = "schools"
	PerStudent    Kind = "per-student"
	Participation Kind = "participation"
	Districts     Kind = "districts"
)

// Unit is what a board's rows stand for.
type Unit string

// The units.
const (
	Student  Unit = "student"
	Class    Unit = "class"
	School   Unit = "school"
	District Unit = "district"
)

// Measure is what a board's scores are.
type Measure string

// The measures. The last two count in hundredths.
const (
	Credits Measure = "credits"
	PerHead Measure = "per_head" // credits per enrolled student
	Percent Measure = "percent"  // of the days that the enrolled could have checked in
)

type traits struct {
	kind    Kind
	unit    Unit
	measure Measure
}

// kinds defines each kind of board. Routes, tabs, embeds, exports and awards are all derived from it.
var kinds = []traits{
	{kind: Students, unit: Student, measure: Credits},
	{kind: Classes, unit: Class, measure: PerHead},
	{kind: Schools, unit: School, measure: Credits},
	{kind: PerStudent, unit: School, measure: PerHead},
	{kind: Participation, unit: School, measure: Percent},
	{kind: Districts, unit: District, measure: PerHead},
}

const hundredths = 100

// Kinds lists every kind in the order that pages show them.
func Kinds() []Kind {
	all := make([]Kind, len(kinds))
	for i, t := range kinds {
		all[i] = t.kind
	}
	return all
}

// ParseKind reads a board's name.
func ParseKind(text string) (Kind, error) {
	if Kind(text).Unit() == "" {
		return "", problem.New(problem.NotFound, "no_board")
	}
	return Kind(text), nil
}

func (k Kind) traits() traits {
	for _, t := range kinds {
		if t.kind == k {
			return t
		}
	}
	return traits{}
}

// Unit returns what the kind's rows stand for.
func (k Kind) Unit() Unit { return k.traits().unit }

// Measure returns what the kind's scores are.
func (k Kind) Measure() Measure { return k.traits().measure }

// Fractional reports whether the kind's scores count in hundredths.
func (k Kind) Fractional() bool { return k.Measure() == PerHead || k.Measure() == Percent }

// Credits returns one of this kind's scores as readers see it: an int64, or a float64 if it is Fractional.
func (k Kind) Credits(score int64) any {
	if k.Fractional() {
		return float64(score) / hundredths
	}
	return score
}

// Rows returns how many rows a campaign publishes of this kind.
func (k Kind) Rows(campaign *model.Campaign) int {
	if k.Unit() == Student {
		return campaign.StudentRows
	}
	return campaign.SchoolRows
}

// Smallest returns the enrolment that a group needs to be ranked.
func (k Kind) Smallest(campaign *model.Campaign) int64 {
	switch {
	case !k.Fractional():
		return 0
	case k.Unit() == Class:
		return privacy.SmallestGroup
	case k.Unit() == School:
		return int64(max(1, campaign.MinEnrolment))
	default:
		return 1
	}
}

// Splits reports whether a board of this kind can be narrowed to one district, or one division.
func (k Kind) Splits(by model.Grouping) bool { return by == model.ByDivision || k.Unit() != District }

// score returns a group's score, rounded half up. Ranks use the rounded value, so groups that show the same score share a
// rank.
func (k Kind) score(sum scoring.Sum, of size) int64 {
	share := func(part, whole int64) int64 { return (part*hundredths + whole/2) / whole }
	switch measure := k.Measure(); {
	case measure == Credits:
		return sum.Credits
	case measure == PerHead:
		return share(sum.Credits, of.enrolled)
	case of.due == 0:
		return 0
	default:
		return min(share(100*sum.Days, of.due), 100*hundredths) // a locked enrolment may be below the roster
	}
}

// Query chooses a board.
type Query struct {
	Kind     Kind
	Period   scoring.Period
	District string // empty for all, as is Division
	Division string
	School   int64 // 0 for all
	InSchool bool  // the reader belongs to School
}

// WaitsForMidnight reports whether the board leaves today out, as public class boards do.
func (q Query) WaitsForMidnight() bool { return q.Kind.Unit() == Class && !q.InSchool }

// Fitted returns the query without the filters that its kind doesn't take.
func (q Query) Fitted() Query {
	if !q.Kind.Splits(model.ByDistrict) {
		q.District = ""
	}
	if q.Kind.Unit() != Class {
		q.School, q.InSchool = 0, false
	}
	return q
}

// ParsePeriod reads the name or alias of one of a campaign's periods.
func ParsePeriod(campaign *model.Campaign, text string, current civil.Day) (scoring.Period, error) {
	period, ok := scoring.ParsePeriod(text, current)
	if !ok || !campaign.Touches(period) {
		return period, problem.New(problem.NotFound, "no_period",
			"First", campaign.First.String(), "Last", campaign.Last.String())
	}
	return period, nil
}
