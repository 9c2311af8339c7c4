package report

import (
	"context"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/storage/store"
)

// grant says when and where a day was granted, which a report's readers know. Its fields are stored.
type grant struct {
	Day      int    `json:"day"` // from 0
	District string `json:"district,omitempty"`
	School   int64  `json:"school,omitempty"`
	OneClass bool   `json:"one_class,omitempty"`
}

func (g grant) touches(s school) bool {
	return (g.District == "" || g.District == s.District) && (g.School == 0 || g.School == s.ID)
}

func standingGrants(ctx context.Context, q store.Queries, c *model.Campaign) (grants []grant, err error) {
	all, err := q.DayGrants(ctx, c.ID)
	for _, g := range all {
		if g.Stands() {
			grants = append(grants, grant{Day: int(g.Day - c.First), District: g.District, School: g.SchoolID, OneClass: g.ClassID != 0})
		}
	}
	return grants, err
}

// extent is how a day's grants lie over a unit.
type extent struct {
	some, whole bool
	small       bool // one is for too few of its students to have figures of their own
}

func (c calendar) extentOn(day int, schools []school) (e extent) {
	for _, g := range c.Grants {
		if g.Day != day {
			continue
		}
		var students int64
		touched := 0
		for _, s := range schools {
			if g.touches(s) {
				students, touched = students+s.total().Enrolled, touched+1
			}
		}
		if touched > 0 {
			e.some, e.whole = true, e.whole || touched == len(schools) && !g.OneClass
			e.small = e.small || students < privacy.SmallestMentioned(c.campaign)
		}
	}
	return e
}

// coverGranted fills in the granted days. A grant reaches all in its area who didn't attend, so its size gives their attendance away.
// If that area is only a part of the unit, it may be one of the rows that the unit hides.
func (u *unit) coverGranted(c calendar, schools []school, districts []group) {
	hides := func(t turnout) bool { return !t.tookPart.Exact() || !t.onDueDays.Exact() }
	hidden := !u.tookPart.Exact() || slices.ContainsFunc(u.grades, func(row gradeRow) bool { return hides(row.turnout) }) ||
		slices.ContainsFunc(districts, func(row group) bool { return hides(row.turnout) })
	cover := func(e extent, granted, attended, enrolled int64, shown privacy.Range) privacy.Range {
		switch {
		case !e.some && granted == 0:
			return privacy.Exactly(0)
		case e.whole:
			return grantedBeside(granted, attended, shown)
		case hidden || e.small || !shown.Exact():
			return privacy.Between(0, granted, max(granted, enrolled-shown.Low))
		default:
			return privacy.Headcount(granted)
		}
	}
	s := merged(schools, c.Days)
	var overall extent
	for day, shown := range u.days {
		e := c.extentOn(day, schools)
		u.granted = u.granted.Plus(cover(e, s.Granted[day], s.Checkins[day], u.enrolledBy(c.day(day)), shown))
		overall = extent{some: overall.some || e.some, whole: overall.whole || e.whole, small: overall.small || e.small}
	}
	all := s.total()
	u.onlyGranted = cover(overall, all.OnlyGranted, all.TookPart, u.enrolled, u.tookPart)
}

// grantedBeside returns the range of the students who were granted what the rest of their unit attended, whose number appears as shown.
func grantedBeside(granted, attended int64, shown privacy.Range) privacy.Range {
	switch both := granted + attended; {
	case shown.Exact():
		return privacy.Headcount(granted)
	case both > shown.High:
		return privacy.Exactly(both).Minus(shown)
	default:
		return privacy.Between(0, granted, shown.High-shown.Low)
	}
}

// granted states what the boards and the results count beyond the report's check-ins. It pools no hidden numbers, since their sum would
// narrow the schools' hidden check-ins.
func (a area) granted() Table {
	var days, students privacy.Range
	for _, u := range a.units {
		days, students = days.Plus(u.granted), students.Plus(u.onlyGranted)
	}
	if days.High == 0 {
		return Table{}
	}
	return Table{Name: "granted", Columns: []string{"value"}, Rows: []Row{
		figure("granted", headcount(days)), figure("only_granted", headcount(students)),
	}}
}
