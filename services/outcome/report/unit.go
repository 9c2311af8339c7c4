package report

import (
	"maps"
	"slices"

	"daka/services/domain/badges"
	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// unit holds all that a report may tell of one school, a pool of small schools, or the whole campaign. Tables are made from units and
// never from the stored counts, so a district's report knows no more of a school than the school's own report shows.
type unit struct {
	names        []string
	enrolled     int64
	late, vacant model.Intake
	notDue       int64
	places       int64 // the enrolled, and the places that a lock keeps
	quiet        bool  // so few may have taken part that what they did is hidden too

	signedIn, tookPart, finished    privacy.Range
	onDueDays, onExcusedDays        privacy.Range // check-ins
	recorded, rightAnswers, minutes privacy.Range
	granted, onlyGranted            privacy.Range // days, and students without a check-in

	days            []privacy.Range
	grades          []gradeRow
	cohorts         []cohortRow
	runs, badges    []privacy.Range
	claimed, handed []privacy.Range
	won             map[int64]int64
}

func (u *unit) enrolledBy(day civil.Day) int64 { return u.enrolled - u.late.After(day) }

// gradeRow is a row of a school's own table of grades.
type gradeRow struct {
	enrolled map[age]int64
	turnout  turnout
}

// turnout holds the figures of a row in a breakdown.
type turnout struct {
	enrolled, notDue              int64
	places                        int64 // shown as enrolled; the rules for small groups go by the children alone
	tookPart, finished, onDueDays privacy.Range
}

func (t turnout) plus(o turnout) turnout {
	return turnout{
		enrolled: t.enrolled + o.enrolled, tookPart: t.tookPart.Plus(o.tookPart), finished: t.finished.Plus(o.finished),
		onDueDays: t.onDueDays.Plus(o.onDueDays), notDue: t.notDue + o.notDue, places: t.places + o.places,
	}
}

// runLengths are the rows of the table of runs.
var runLengths = [...]int{3, 7, 14, 21, 30, 60, 100, 200}

// calendar is a campaign as far as its figures reach.
type calendar struct {
	figures
	campaign *model.Campaign
}

func (c calendar) day(index int) civil.Day { return c.campaign.First + civil.Day(index) }

func (c calendar) excuses(index int) bool { return c.campaign.Excuses(c.day(index)) }

// daysDue returns how many of the given number of first days aren't excused.
func (c calendar) daysDue(days int) int64 {
	return c.campaign.DaysDue(scoring.Period{Span: scoring.Overall}, scoring.Cutoff{Current: c.day(days - 1)})
}

// unitOf hides the small counts of a school, or of several taken together.
func (c calendar) unitOf(schools ...school) *unit {
	s := merged(schools, c.Days)
	all := s.total()
	u := &unit{enrolled: all.Enrolled, places: all.Enrolled + all.Vacant, late: s.Late, vacant: s.Vacant, notDue: all.NotDue, won: s.Won}
	for _, member := range schools {
		u.names = append(u.names, member.Name)
	}
	u.quiet = privacy.Few(all.TookPart)
	u.signedIn = privacy.Headcount(all.SignedIn)
	for _, least := range runLengths {
		var students int64
		for longest, count := range s.Runs {
			students += count * oneIf(longest >= least)
		}
		u.runs = append(u.runs, privacy.Headcount(students))
	}
	for _, reward := range c.Rewards {
		u.claimed = append(u.claimed, privacy.Headcount(s.Claimed[reward.ID]))
		u.handed = append(u.handed, privacy.Headcount(s.Handed[reward.ID]))
	}
	u.days = make([]privacy.Range, c.Days)
	u.onDueDays, u.onExcusedDays = u.coverDays(c, s, false), u.coverDays(c, s, true)
	u.coverGrades(c, s, len(schools) > 1)
	for index, badge := range c.Badges {
		// A badge that repeats another figure gets the same range, or each would narrow the other.
		switch students := s.Badges[index]; {
		case badge.Measure == badges.Days && badge.Need == 1 && students == all.TookPart:
			u.badges = append(u.badges, u.tookPart)
		case badge.Measure == badges.Days && badge.Need == c.campaign.FinisherDays() && students == all.Finished:
			u.badges = append(u.badges, u.finished)
		default:
			u.badges = append(u.badges, privacy.Headcount(students))
		}
	}
	if u.quiet {
		u.recorded = privacy.Between(0, all.Recorded, u.onDueDays.Plus(u.onExcusedDays).High)
		u.rightAnswers, u.minutes = privacy.Between(0, all.RightAnswers, privacy.Unbounded), privacy.Between(0, all.Minutes, privacy.Unbounded)
		return u
	}
	u.recorded, u.rightAnswers, u.minutes = privacy.Exactly(all.Recorded), privacy.Exactly(all.RightAnswers), privacy.Exactly(all.Minutes)
	u.cohorts = c.cohortRows(s)
	return u
}

// coverDays fills in either the excused days or the days due, and returns their sum. They are covered separately because participation
// reveals the sum of the days due.
func (u *unit) coverDays(c calendar, s school, excused bool) (total privacy.Range) {
	counts, enrolled := make([]int64, c.Days), make([]int64, c.Days)
	for index := range counts {
		enrolled[index] = u.enrolledBy(c.day(index))
		if c.excuses(index) == excused {
			counts[index] = s.Checkins[index]
		}
	}
	// A school's first two days can be derived from the retention table, so hiding them protects nothing.
	from := slices.IndexFunc(s.Checkins, func(students int64) bool { return students > 0 }) + 2
	parts, covered := privacy.Cover(counts, enrolled, from)
	for index, part := range parts {
		if c.excuses(index) != excused {
			continue
		}
		if u.quiet {
			part = privacy.Headcount(counts[index])
		}
		u.days[index] = part
		total = total.Plus(part)
	}
	if u.quiet {
		return total
	}
	return covered
}

// coverGrades fills in the grades and their totals. Small schools have a single row, of mixed ages.
func (u *unit) coverGrades(c calendar, s school, small bool) {
	byAge, sizes := map[age]counts{}, map[age]int64{}
	for grade, own := range s.Grades {
		key := age{division: c.campaign.Divisions.Of(grade), grade: grade}
		if small {
			key = c.allAges()
		}
		byAge[key] = byAge[key].plus(own)
		sizes[key] += own.Enrolled
	}
	pools := slices.Concat(poolAges(sizes)...)
	if small {
		pools = [][]age{slices.Collect(maps.Keys(sizes))}
	}
	sums := make([]counts, len(pools))
	for i, pool := range pools {
		row := gradeRow{enrolled: map[age]int64{}}
		for _, one := range pool {
			sums[i], row.enrolled[one] = sums[i].plus(byAge[one]), sizes[one]
		}
		u.grades = append(u.grades, row)
	}
	var turnouts []turnout
	turnouts, u.tookPart, u.finished = u.coverRows(c, sums)
	for i := range turnouts {
		u.grades[i].turnout = turnouts[i]
	}
}

// coverRows returns the rows of a table that splits the unit, and the totals that may be shown beside them.
func (u *unit) coverRows(c calendar, sums []counts) (rows []turnout, allTookPart, allFinished privacy.Range) {
	var enrolled, tookPart, finished, onDueDays []int64
	for _, sum := range sums {
		enrolled, onDueDays = append(enrolled, sum.Enrolled), append(onDueDays, sum.OnDueDays)
		tookPart, finished = append(tookPart, sum.TookPart), append(finished, sum.Finished)
	}
	tookPartIn, allTookPart := privacy.Cover(tookPart, enrolled, 0)
	finishedIn, allFinished := privacy.Cover(finished, enrolled, 0)
	for i, checkins := range u.coverCheckins(onDueDays, tookPartIn, c.daysDue(c.Days)) {
		rows = append(rows, turnout{
			enrolled: enrolled[i], notDue: sums[i].NotDue, tookPart: tookPartIn[i], finished: finishedIn[i], onDueDays: checkins,
			places: enrolled[i] + sums[i].Vacant,
		})
	}
	return rows, allTookPart, allFinished
}

// coverCheckins returns each row's check-ins on the days due. It hides those of a few students, and gives one other row only as the
// rest of the total, so that the rows add up to no more than the total tells.
func (u *unit) coverCheckins(checkins []int64, tookPart []privacy.Range, daysDue int64) []privacy.Range {
	parts, rest := make([]privacy.Range, len(checkins)), -1
	for i, students := range tookPart {
		parts[i] = privacy.Exactly(checkins[i])
		if students.Few() {
			parts[i] = privacy.Between(0, checkins[i], min(students.High*daysDue, u.onDueDays.High))
		} else if students.High > 0 {
			rest = i
		}
	}
	if rest < 0 {
		return parts
	}
	parts[rest] = u.onDueDays
	for i, part := range parts {
		if i != rest {
			parts[rest] = parts[rest].Minus(part)
		}
	}
	parts[rest].High = min(parts[rest].High, tookPart[rest].High*daysDue)
	return parts
}
