package report

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
)

// area holds the units that one report covers.
type area struct {
	calendar
	scope     Scope
	units     []*unit
	districts []group // the rows of the campaign's table of districts
	leftOut   int     // schools that are too small for this report
}

// areaOf makes the units of a report. Whoever opens a district's report can open its schools' reports too, so it is added up from those.
// Only administrators open the whole campaign's, which is a single unit, and so is as exact as the public totals.
func areaOf(f figures, campaign *model.Campaign, scope Scope) area {
	schools := slices.DeleteFunc(slices.Clone(f.Schools), func(s school) bool { return !scope.holds(s) || s.total().Enrolled == 0 })
	f.Schools = nil // tables may read only the units
	a := area{calendar: calendar{figures: f, campaign: campaign}, scope: scope}
	if scope.District == "" && scope.School.ID == 0 {
		whole := a.unitOf(merged(schools, f.Days))
		a.units, a.districts = []*unit{whole}, a.districtRows(whole, schools)
		whole.coverGranted(a.calendar, schools, a.districts)
		return a
	}
	pools, leftOut := poolSchools(campaign, schools)
	for _, pool := range pools {
		u := a.unitOf(pool...)
		u.coverGranted(a.calendar, pool, nil)
		a.units = append(a.units, u)
	}
	a.leftOut = len(leftOut)
	return a
}

// poolSchools groups one district's schools into units: each large school alone, and the small ones together.
func poolSchools(campaign *model.Campaign, schools []school) (pools [][]school, leftOut []school) {
	var small []school
	var together int64
	for _, s := range schools {
		switch students := s.total().Enrolled; {
		case privacy.TooSmall(campaign, students):
			leftOut = append(leftOut, s) // observers' statistics leave it out too, and could otherwise be subtracted
		case students < privacy.SmallestMentioned(campaign):
			small = append(small, s)
			together += students
		default:
			pools = append(pools, []school{s})
		}
	}
	if together < privacy.SmallestMentioned(campaign) { // the district's total less the other schools would reveal their figures
		return pools, append(leftOut, small...)
	}
	return append(pools, small), leftOut
}

// sum adds up one figure of every unit.
func (a area) sum(pooling privacy.Pooling, of func(*unit) privacy.Range) privacy.Range {
	schools := make([]privacy.Range, len(a.units))
	for i, u := range a.units {
		schools[i] = of(u)
	}
	return pooling.Sum(schools)
}

func (a area) enrolled() (students int64) {
	for _, u := range a.units {
		students += u.enrolled
	}
	return students
}

// enrolledOn counts the students who were enrolled by the end of a day, and the places that a lock keeps.
func (a area) enrolledOn(index int) (students int64) {
	for _, u := range a.units {
		students += u.enrolledBy(a.day(index)) + u.vacant.By(a.day(index))
	}
	return students
}

func (a area) turnout() turnout {
	var notDue, places int64
	for _, u := range a.units {
		notDue += u.notDue
		places += u.places
	}
	return turnout{
		notDue:    notDue,
		places:    places,
		enrolled:  a.enrolled(),
		tookPart:  a.sum(privacy.Students, func(u *unit) privacy.Range { return u.tookPart }),
		finished:  a.sum(privacy.Students, func(u *unit) privacy.Range { return u.finished }),
		onDueDays: a.sum(privacy.Activity, func(u *unit) privacy.Range { return u.onDueDays }),
	}
}

func (a area) checkins() privacy.Range {
	return a.turnout().onDueDays.Plus(a.sum(privacy.Activity, func(u *unit) privacy.Range { return u.onExcusedDays }))
}

func (a area) checkinsOn(index int) privacy.Range {
	return a.sum(privacy.Parts, func(u *unit) privacy.Range { return u.days[index] })
}

// participation is computed as on the participation board.
func (c calendar) participation(t turnout) Cell {
	if t.tookPart.Few() {
		return Cell{Form: Hidden}
	}
	return percent(t.onDueDays, privacy.Exactly(c.daysDue(c.Days)*t.enrolled-t.notDue))
}

// earlyParticipation is the participation over the given number of first days.
func (a area) earlyParticipation(days int) Cell {
	if days == a.Days {
		return a.participation(a.turnout())
	}
	var checkins privacy.Range
	var due int64
	for index := range days {
		if !a.excuses(index) {
			checkins, due = checkins.Plus(a.checkinsOn(index)), due+a.enrolledOn(index)
		}
	}
	return percentOfStudents(checkins, privacy.Exactly(due))
}
