package report

import (
	"maps"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/platform/civil"
)

// area is the figures of the schools that one report covers.
type area struct {
	figures
	campaign *model.Campaign
	scope    Scope

	smallPools  [][]int64 // of schools that have no report of their own
	apart       []int64   // schools that their districts' reports leave out, and this one pools
	leftOut     int       // how many such schools this one leaves out
	days        []Cell    // the students who checked in on each
	hidesTotals bool      // sums of check-ins would give a day's Few away
}

func areaOf(f figures, campaign *model.Campaign, scope Scope) area {
	f.Schools = slices.DeleteFunc(slices.Clone(f.Schools), func(s school) bool { return !scope.holds(s) })
	a := area{figures: f, campaign: campaign, scope: scope}
	a.sortOutSmallSchools()
	a.coverDays()
	return a
}

// sortOutSmallSchools goes district by district, so that the whole campaign's report agrees with each district's.
func (a *area) sortOutSmallSchools() {
	byDistrict, apart := map[string]map[int64]int64{}, map[int64]int64{}
	for _, s := range a.Schools {
		if byDistrict[s.District] == nil {
			byDistrict[s.District] = map[int64]int64{}
		}
		if students := s.whole().Enrolled; privacy.TooSmall(a.campaign, students) {
			apart[s.ID] = students // as in an observer's statistics, which could be subtracted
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
	if a.scope.District == "" && a.scope.School.ID == 0 { // which must agree with the public totals
		a.apart = slices.Collect(maps.Keys(apart))
		return
	}
	a.leftOut = len(apart)
	a.Schools = slices.DeleteFunc(a.Schools, func(s school) bool { return apart[s.ID] > 0 })
}

// coverDays takes the days due and the excused ones apart, since participation gives the sum of the former.
func (a *area) coverDays() {
	const inRetention = 2 // the first days can be worked out from that table, so hiding them would cover nothing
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

// ofCheckins returns a figure that rests on the sum of the days, if that may be shown.
func (a area) ofCheckins(cell Cell) Cell {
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

func (s school) whole() (sum counts) {
	for _, c := range s.Grades {
		sum = sum.plus(c)
	}
	return sum
}

func (a area) whole() (sum counts) {
	for _, s := range a.Schools {
		sum = sum.plus(s.whole())
	}
	return sum
}

func (a area) day(index int) civil.Day { return a.campaign.First + civil.Day(index) }

func (a area) checkinsOn(index int) int64 {
	return a.sum(func(s school) int64 { return s.Checkins[index] })
}

// participation is as on its board, over the first so many days.
func (a area) participation(days int) Cell {
	if days < a.Days && slices.ContainsFunc(a.days[:days], func(day Cell) bool { return day.Form != Count }) {
		return Cell{Form: Hidden} // those days were covered only against the sum of all
	}
	var checkins, due int64
	for index := range days {
		if !a.campaign.Excuses(a.day(index)) {
			checkins, due = checkins+a.checkinsOn(index), due+1
		}
	}
	return a.ofCheckins(percent(checkins, due*a.whole().Enrolled))
}
