package report

import (
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
)

// area holds the units that one report covers.
type area struct {
	calendar
	scope     Scope
	districts []district
	leftOut   int // schools that are too small for this report
}

// district is a district's units. The schools that districts leave out form one more, in the campaign's report.
type district struct {
	Label
	units []*unit
}

// areaOf pools or leaves out the small schools. It works district by district, so that a unit is the same in every report.
func areaOf(f figures, campaign *model.Campaign, scope Scope) area {
	byID, sizes := map[int64]school{}, map[string]map[int64]int64{}
	var apart []school
	for _, s := range f.Schools {
		students := s.total().Enrolled
		switch {
		case !scope.holds(s) || students == 0:
		case privacy.TooSmall(campaign, students):
			apart = append(apart, s) // observers' statistics leave it out too, and could otherwise be subtracted
		default:
			if sizes[s.District] == nil {
				sizes[s.District] = map[int64]int64{}
			}
			byID[s.ID], sizes[s.District][s.ID] = s, students
		}
	}
	schools := func(ids []int64) (found []school) {
		for _, id := range ids {
			found = append(found, byID[id])
		}
		return found
	}
	f.Schools = nil // tables may read only the units
	a := area{calendar: calendar{figures: f, campaign: campaign}, scope: scope}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		d := district{Label: Label{Names: []string{name}}}
		for _, id := range slices.Sorted(maps.Keys(sizes[name])) {
			if sizes[name][id] >= privacy.SmallestMentioned(campaign) {
				d.units = append(d.units, a.unitOf(byID[id]))
			}
		}
		pools, left := privacy.SmallSchools(campaign, sizes[name])
		for _, pool := range pools {
			d.units = append(d.units, a.unitOf(schools(pool)...))
		}
		a.districts, apart = append(a.districts, d), append(apart, schools(left)...)
	}
	if scope.District != "" || scope.School.ID != 0 {
		a.leftOut = len(apart)
	} else if len(apart) > 0 { // the campaign's report must agree with the public totals
		a.districts = append(a.districts, district{Label: Label{Figure: smallSchools}, units: []*unit{a.unitOf(apart...)}})
	}
	return a
}

// only returns the part of the area that is one district.
func (a area) only(d district) area {
	a.districts = []district{d}
	return a
}

func (a area) units() (units []*unit) {
	for _, d := range a.districts {
		units = append(units, d.units...)
	}
	return units
}

// sum adds up one figure of every unit.
func (a area) sum(pooling privacy.Pooling, of func(*unit) privacy.Range) privacy.Range {
	districts := make([][]privacy.Range, len(a.districts))
	for i, d := range a.districts {
		for _, u := range d.units {
			districts[i] = append(districts[i], of(u))
		}
	}
	return pooling.Sum(districts)
}

func (a area) enrolled() (students int64) {
	for _, u := range a.units() {
		students += u.enrolled
	}
	return students
}

func (a area) turnout() turnout {
	return turnout{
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
	return percent(t.onDueDays, privacy.Exactly(c.daysDue(c.Days)*t.enrolled))
}

// earlyParticipation is the participation over the given number of first days.
func (a area) earlyParticipation(days int) Cell {
	if days == a.Days {
		return a.participation(a.turnout())
	}
	var checkins privacy.Range
	for index := range days {
		if !a.excuses(index) {
			checkins = checkins.Plus(a.checkinsOn(index))
		}
	}
	return percentOfStudents(checkins, privacy.Exactly(a.daysDue(days)*a.enrolled()))
}
