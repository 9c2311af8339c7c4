package report

import (
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/platform/civil"
)

// area holds the figures of the schools that one report covers.
type area struct {
	figures
	campaign *model.Campaign
	scope    Scope

	smallPools  [][]int64 // pools of the schools that are too small for their own report
	apart       []int64   // schools that district reports leave out, and the campaign's report pools
	leftOut     int       // how many such schools this report leaves out
	days        []Cell    // the number of students who checked in on each day
	hidesTotals bool      // a sum of check-ins would reveal a day that is shown as Few
}

func areaOf(f figures, campaign *model.Campaign, scope Scope) area {
	f.Schools = slices.DeleteFunc(slices.Clone(f.Schools), func(s school) bool { return !scope.holds(s) })
	a := area{figures: f, campaign: campaign, scope: scope}
	a.classifySmallSchools()
	a.coverDays()
	return a
}

// classifySmallSchools decides which small schools are pooled and which are left out. It works district by district, so that the
// campaign's report agrees with each district's.
func (a *area) classifySmallSchools() {
	byDistrict, apart := map[string]map[int64]int64{}, map[int64]int64{}
	for _, s := range a.Schools {
		if byDistrict[s.District] == nil {
			byDistrict[s.District] = map[int64]int64{}
		}
		if students := s.total().Enrolled; privacy.TooSmall(a.campaign, students) {
			apart[s.ID] = students // observers' statistics leave it out too, and could otherwise be subtracted
		} else {
			byDistrict[s.District][s.ID] = students
		}
	}
	for _, students := range byDistrict {
		pools, left := privacy.SmallSchools(a.campaign, students)
		a.smallPools = append(a.smallPools, pools...)
		for _, id := range left {
			apart[id] = students[id]
		}
	}
	if a.scope.District == "" && a.scope.School.ID == 0 { // the campaign's report must agree with the public totals
		a.apart = slices.Collect(maps.Keys(apart))
		return
	}
	a.leftOut = len(apart)
	a.Schools = slices.DeleteFunc(a.Schools, func(s school) bool { return apart[s.ID] > 0 })
}

// coverDays hides enough daily counts that no Few can be derived. It treats days due and excused days separately, since participation
// reveals the sum of the days due.
func (a *area) coverDays() {
	const inRetention = 2 // the first two days can be derived from the retention table, so hiding them protects nothing
	a.days = make([]Cell, a.Days)
	for _, excused := range []bool{false, true} {
		counts := make([]int64, a.Days)
		for index := range counts {
			if a.campaign.Excuses(a.day(index)) == excused {
				counts[index] = a.checkinsOn(index)
			}
		}
		cells, ok := covered(counts, inRetention)
		a.hidesTotals = a.hidesTotals || !ok
		for index, cell := range cells {
			if a.campaign.Excuses(a.day(index)) == excused {
				a.days[index] = cell
			}
		}
	}
}

// unlessTotalsHidden returns a cell that depends on the sum of the days, or Hidden if that sum may not be shown.
func (a area) unlessTotalsHidden(cell Cell) Cell {
	if a.hidesTotals {
		return Cell{Form: Hidden}
	}
	return cell
}

func (a area) sum(of func(school) int64) (sum int64) {
	for _, s := range a.Schools {
		sum += of(s)
	}
	return sum
}

func (s school) total() (sum counts) {
	for _, c := range s.Grades {
		sum = sum.plus(c)
	}
	return sum
}

func (a area) total() (sum counts) {
	for _, s := range a.Schools {
		sum = sum.plus(s.total())
	}
	return sum
}

func (a area) day(index int) civil.Day { return a.campaign.First + civil.Day(index) }

func (a area) checkinsOn(index int) int64 {
	return a.sum(func(s school) int64 { return s.Checkins[index] })
}

// participation is computed as on the participation board, over the given number of first days.
func (a area) participation(days int) Cell {
	if days < a.Days && slices.ContainsFunc(a.days[:days], func(day Cell) bool { return day.Form != Count }) {
		return Cell{Form: Hidden} // the hidden days are safe only against the sum of all days
	}
	var checkins, due int64
	for index := range days {
		if !a.campaign.Excuses(a.day(index)) {
			checkins += a.checkinsOn(index)
			due++
		}
	}
	return a.unlessTotalsHidden(percent(checkins, due*a.total().Enrolled))
}
