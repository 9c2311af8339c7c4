package report

import (
	"cmp"
	"maps"
	"slices"

	"daka/services/rankings"
	"daka/services/scoring"
	"daka/services/store"
)

// area is the figures of the schools that one report covers.
type area struct {
	figures
	campaign *store.Campaign
	scope    Scope
}

func areaOf(f figures, campaign *store.Campaign, scope Scope) area {
	f.Schools = slices.DeleteFunc(slices.Clone(f.Schools), func(s school) bool { return !scope.holds(s) })
	return area{f, campaign, scope}
}

func (a area) sum(of func(school) int64) (sum int64) {
	for _, s := range a.Schools {
		sum += of(s)
	}
	return sum
}

// countsOf adds up the grades and schools that pass a test.
func (a area) countsOf(within func(s school, grade int) bool) (sum counts) {
	for _, s := range a.Schools {
		for grade, c := range s.Grades {
			if within(s, grade) {
				sum = sum.plus(c)
			}
		}
	}
	return sum
}

func (a area) whole() counts { return a.countsOf(func(school, int) bool { return true }) }

func (a area) day(index int) scoring.Day { return a.campaign.First + scoring.Day(index) }

func (a area) checkinsOn(index int) int64 {
	return a.sum(func(s school) int64 { return s.Checkins[index] })
}

// participation is as on its board, over the first so many days.
func (a area) participation(days int) Cell {
	var checkins, due int64
	for index := range days {
		if !a.campaign.Excuses(a.day(index)) {
			checkins, due = checkins+a.checkinsOn(index), due+1
		}
	}
	return percent(checkins, due*a.whole().Enrolled)
}

func (a area) tables() []Table {
	divisions, grades := a.byAge()
	tables := []Table{
		a.reach(), a.activity(), a.byDay(), a.byPlace(), divisions, grades, a.retention(), a.runs(), a.badges(), a.rewards(), a.awards(),
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })
}

func figure(name string, cells ...Cell) Row { return Row{Label{Figure: name}, cells} }

func (a area) reach() Table {
	all := a.whole()
	step := func(name string, students int64) Row {
		return figure(name, heads(students), shareOfHeads(students, all.Enrolled))
	}
	return Table{"reach", []string{"students", "of_enrolled"}, []Row{
		step("enrolled", all.Enrolled), step("signed_in", all.SignedIn), step("took_part", all.TookPart), step("finished", all.Finished),
	}}
}

func (a area) activity() Table {
	all := a.whole()
	if few(all.TookPart) {
		return Table{}
	}
	rows := []Row{
		figure("checkins", count(all.Checkins)), figure("participation", a.participation(a.Days)),
		figure("days_each", average(all.Checkins, all.TookPart)), figure("recorded", percent(all.Recorded, all.Checkins)),
	}
	earned := a.sum(func(s school) (sum int64) {
		for _, students := range s.Badges {
			sum += students
		}
		return sum
	})
	for _, row := range []Row{
		figure("right_answers", count(all.RightAnswers)), figure("minutes", count(all.Minutes)), figure("badges", count(earned)),
	} {
		if row.Cells[0].Value > 0 {
			rows = append(rows, row)
		}
	}
	return Table{"activity", []string{"value"}, rows}
}

func (a area) byDay() Table {
	table, enrolled := Table{Name: "days", Columns: []string{"checked_in", "of_enrolled"}}, a.whole().Enrolled
	for index := range a.Days {
		students, day := a.checkinsOn(index), a.day(index)
		table.Rows = append(table.Rows, Row{Label{First: day, Last: day}, []Cell{heads(students), shareOfHeads(students, enrolled)}})
	}
	return table
}

// group is a district, a school, a division or a grade.
type group struct {
	Label
	counts
}

func sizeOf(g group) int64 { return g.Enrolled }

// breakdown has no rows if there would be only one, which would repeat the whole.
func (a area) breakdown(name string, pools [][]group) Table {
	table := Table{Name: name, Columns: []string{"enrolled", "took_part", "finished", "participation"}}
	due := a.campaign.DaysDue(scoring.Period{Span: scoring.Overall}, scoring.Cutoff{Current: a.day(a.Days - 1)})
	for _, pool := range pools {
		var all group
		for _, g := range pool {
			all.Names, all.Grades, all.counts = append(all.Names, g.Names...), append(all.Grades, g.Grades...), all.plus(g.counts)
		}
		participation := percent(all.OnDueDays, due*all.Enrolled)
		if few(all.TookPart) {
			participation = Cell{Form: Hidden}
		}
		table.Rows = append(table.Rows, Row{all.Label, []Cell{heads(all.Enrolled), heads(all.TookPart), heads(all.Finished), participation}})
	}
	if len(pools) < 2 {
		return Table{}
	}
	return table
}

// byPlace parts the campaign into districts, and a district into schools. The small come last, where they pool with each other.
func (a area) byPlace() Table {
	name, nameOf := "districts", func(s school) string { return s.District }
	if a.scope.District != "" {
		name, nameOf = "schools", func(s school) string { return s.Name }
	}
	sums := map[string]counts{}
	for _, s := range a.Schools {
		for _, c := range s.Grades {
			sums[nameOf(s)] = sums[nameOf(s)].plus(c)
		}
	}
	var groups []group
	for _, place := range slices.Sorted(maps.Keys(sums)) {
		groups = append(groups, group{Label{Names: []string{place}}, sums[place]})
	}
	slices.SortStableFunc(groups, func(x, y group) int { return cmp.Compare(y.Enrolled, x.Enrolled) })
	return a.breakdown(name, pooled(groups, sizeOf))
}

// byAge pools grades only within a row of the divisions, so that neither table undoes the other's pools.
func (a area) byAge() (divisions, grades Table) {
	const lastGrade = 12
	all := a.campaign.Divisions
	var numbers []int
	for number := range len(all) + 1 {
		numbers = append(numbers, (number+1)%(len(all)+1)) // those in none come last
	}
	ofDivision := func(number int) group {
		return group{Label{Names: []string{all.Name(number)}}, a.countsOf(func(_ school, grade int) bool { return all.Of(grade) == number })}
	}
	var divisionPools, gradePools [][]group
	for _, pool := range pooled(numbers, func(number int) int64 { return ofDivision(number).Enrolled }) {
		var members, within []group
		for _, number := range pool {
			members = append(members, ofDivision(number))
		}
		for index := range lastGrade + 1 {
			if grade := (index + 1) % (lastGrade + 1); slices.Contains(pool, all.Of(grade)) {
				within = append(within, group{Label{Grades: []int{grade}}, a.countsOf(func(_ school, own int) bool { return own == grade })})
			}
		}
		divisionPools, gradePools = append(divisionPools, members), append(gradePools, pooled(within, sizeOf)...)
	}
	return a.breakdown("divisions", divisionPools), a.breakdown("grades", gradePools)
}

// retention has a row for each of the first month's days of joining, and for each week after that.
func (a area) retention() Table {
	const singleDays = 31
	var spans [][]int
	for index := range a.Days {
		if index < singleDays || (index-singleDays)%7 == 0 {
			spans = append(spans, nil)
		}
		spans[len(spans)-1] = append(spans[len(spans)-1], index)
	}
	joinedOn := func(days []int) (students int64) {
		for _, index := range days {
			students += a.sum(func(s school) int64 { return s.Cohorts[index].Students })
		}
		return students
	}
	table := Table{Name: "retention", Columns: []string{"joined", "back_1", "back_7", "back_14", "back_28"}}
	for _, pool := range pooled(spans, joinedOn) {
		days := slices.Concat(pool...)
		row := Row{Label{First: a.day(days[0]), Last: a.day(days[len(days)-1])}, []Cell{heads(joinedOn(days))}}
		for at, later := range returns {
			due := slices.DeleteFunc(slices.Clone(days), func(index int) bool {
				return index+later >= a.Ended || a.campaign.Excuses(a.day(index+later))
			})
			var back int64
			for _, index := range due {
				back += a.sum(func(s school) int64 { return s.Cohorts[index].Back[at] })
			}
			row.Cells = append(row.Cells, shareOfHeads(back, joinedOn(due)))
		}
		table.Rows = append(table.Rows, row)
	}
	return table.withoutBlankColumns()
}

func (t Table) withoutBlankColumns() Table {
	for column := len(t.Columns) - 1; column > 0; column-- {
		if !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Cells[column].Form != Blank }) {
			t.Columns = slices.Delete(t.Columns, column, column+1)
			for i := range t.Rows {
				t.Rows[i].Cells = slices.Delete(t.Rows[i].Cells, column, column+1)
			}
		}
	}
	return t
}

func (a area) runs() Table {
	table, tookPart := Table{Name: "runs", Columns: []string{"students", "of_participants"}}, a.whole().TookPart
	for _, least := range []int{3, 7, 14, 21, 30, 60, 100, 200} {
		students := a.sum(func(s school) (sum int64) {
			for longest, students := range s.Runs {
				sum += students * one(longest >= least)
			}
			return sum
		})
		if least <= a.Days {
			table.Rows = append(table.Rows, Row{Label{Run: least}, []Cell{heads(students), shareOfHeads(students, tookPart)}})
		}
	}
	return table
}

func (a area) badges() Table {
	table, tookPart := Table{Name: "badges", Columns: []string{"students", "of_participants"}}, a.whole().TookPart
	for index, badge := range a.Badges {
		if students := a.sum(func(s school) int64 { return s.Badges[index] }); students > 0 {
			table.Rows = append(table.Rows, Row{Label{Badge: badge}, []Cell{heads(students), shareOfHeads(students, tookPart)}})
		}
	}
	return table
}

func (a area) rewards() Table {
	table := Table{Name: "rewards", Columns: []string{"claimed", "handed_over"}}
	for _, reward := range a.Rewards {
		claimed := a.sum(func(s school) int64 { return s.Claimed[reward.ID] })
		handed := a.sum(func(s school) int64 { return s.Handed[reward.ID] })
		table.Rows = append(table.Rows, Row{Label{Names: []string{reward.Title}}, []Cell{heads(claimed), heads(handed)}})
	}
	return table
}

// awards hides no count, since the results page gives them.
func (a area) awards() Table {
	table := Table{Name: "awards", Columns: []string{"winners"}}
	for _, award := range a.Awards {
		if award.Board != string(rankings.Districts) || a.scope.School.ID == 0 { // a district's is filed under its first school
			winners := a.sum(func(s school) int64 { return s.Won[award.ID] })
			table.Rows = append(table.Rows, Row{Label{Names: []string{award.Title}, Board: award.Board}, []Cell{count(winners)}})
		}
	}
	return table
}

// comparison sets a campaign beside the one that it was copied from.
func (a area) comparison(earlier area) Table {
	table, days := Table{Name: "comparison", Columns: []string{"this", "earlier"}}, min(a.Days, earlier.Days)
	for _, side := range []area{a, earlier} {
		all := side.whole()
		column := []Row{
			figure("days", count(int64(side.Days))), figure("enrolled", heads(all.Enrolled)), figure("took_part", heads(all.TookPart)),
			figure("took_part_share", shareOfHeads(all.TookPart, all.Enrolled)),
			figure("finished_share", shareOfHeads(all.Finished, all.Enrolled)),
		}
		for _, row := range []Row{
			figure("checkins", count(all.Checkins)), figure("participation", side.participation(side.Days)),
			figure("participation_alike", side.participation(days)),
		} {
			if few(all.TookPart) {
				row.Cells[0] = Cell{Form: Hidden}
			}
			column = append(column, row)
		}
		for i := range table.Rows {
			column[i].Cells = append(table.Rows[i].Cells, column[i].Cells...)
		}
		table.Rows = column
	}
	return table
}
