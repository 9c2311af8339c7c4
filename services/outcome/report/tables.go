package report

import (
	"slices"

	"daka/services/boards/rankings"
	"daka/services/domain/privacy"
)

func (a area) tables() []Table {
	divisions, grades := a.byAge()
	tables := []Table{
		a.reach(), a.activity(), a.byDay(), a.byPlace(), divisions, grades, a.retention(), a.runs(), a.badges(), a.rewards(), a.awards(),
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })
}

func figure(name string, cells ...Cell) Row { return Row{Label: Label{Figure: name}, Cells: cells} }

func (a area) reach() Table {
	all := a.total()
	step := func(name string, students int64) Row {
		return figure(name, headcount(students), percentOfStudents(students, all.Enrolled))
	}
	return Table{Name: "reach", Columns: []string{"students", "of_enrolled"}, Rows: []Row{
		step("enrolled", all.Enrolled), step("signed_in", all.SignedIn), step("took_part", all.TookPart), step("finished", all.Finished),
	}}
}

func (a area) activity() Table {
	all := a.total()
	if privacy.Few(all.TookPart) {
		return Table{}
	}
	rows := []Row{
		figure("checkins", a.unlessTotalsHidden(count(all.Checkins))), figure("participation", a.participation(a.Days)),
		figure("days_each", a.unlessTotalsHidden(average(all.Checkins, all.TookPart))),
		figure("recorded", a.unlessTotalsHidden(percent(all.Recorded, all.Checkins))),
	}
	var earned int64
	for _, badge := range a.badges().Rows {
		earned += int64(badge.Cells[0].Value) // a Few adds 0, or the total would reveal it
	}
	for _, row := range []Row{
		figure("right_answers", count(all.RightAnswers)), figure("minutes", count(all.Minutes)), figure("badges", count(earned)),
	} {
		if row.Cells[0].Value > 0 {
			rows = append(rows, row)
		}
	}
	return Table{Name: "activity", Columns: []string{"value"}, Rows: rows}
}

func (a area) byDay() Table {
	table, enrolled := Table{Name: "days", Columns: []string{"checked_in", "of_enrolled"}}, a.total().Enrolled
	for index, students := range a.days {
		share, day := percentOfStudents(a.checkinsOn(index), enrolled), a.day(index)
		if students.Form == Hidden {
			share = students
		}
		table.Rows = append(table.Rows, Row{Label: Label{First: day, Last: day}, Cells: []Cell{students, share}})
	}
	return table
}

// retention groups students by their first check-in: one row per day for the first month, and one per week after that.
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
		row := Row{Label: Label{First: a.day(days[0]), Last: a.day(days[len(days)-1])}, Cells: []Cell{headcount(joinedOn(days))}}
		for at, later := range retentionDays {
			due := slices.DeleteFunc(slices.Clone(days), func(index int) bool {
				return index+later >= a.Ended || a.campaign.Excuses(a.day(index+later))
			})
			var back int64
			for _, index := range due {
				back += a.sum(func(s school) int64 { return s.Cohorts[index].Back[at] })
			}
			row.Cells = append(row.Cells, percentOfStudents(back, joinedOn(due)))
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
	table, tookPart := Table{Name: "runs", Columns: []string{"students", "of_participants"}}, a.total().TookPart
	for _, least := range []int{3, 7, 14, 21, 30, 60, 100, 200} {
		students := a.sum(func(s school) (sum int64) {
			for longest, students := range s.Runs {
				sum += students * oneIf(longest >= least)
			}
			return sum
		})
		if least <= a.Days {
			cells := []Cell{headcount(students), percentOfStudents(students, tookPart)}
			table.Rows = append(table.Rows, Row{Label: Label{Run: least}, Cells: cells})
		}
	}
	return table
}

func (a area) badges() Table {
	table, tookPart := Table{Name: "badges", Columns: []string{"students", "of_participants"}}, a.total().TookPart
	for index, badge := range a.Badges {
		if students := a.sum(func(s school) int64 { return s.Badges[index] }); students > 0 {
			cells := []Cell{headcount(students), percentOfStudents(students, tookPart)}
			table.Rows = append(table.Rows, Row{Label: Label{Badge: badge}, Cells: cells})
		}
	}
	return table
}

func (a area) rewards() Table {
	table := Table{Name: "rewards", Columns: []string{"claimed", "handed_over"}}
	for _, reward := range a.Rewards {
		claimed := a.sum(func(s school) int64 { return s.Claimed[reward.ID] })
		handed := a.sum(func(s school) int64 { return s.Handed[reward.ID] })
		table.Rows = append(table.Rows, Row{Label: Label{Names: []string{reward.Title}}, Cells: []Cell{headcount(claimed), headcount(handed)}})
	}
	return table
}

// awards hides no count, since the results page publishes them all.
func (a area) awards() Table {
	table := Table{Name: "awards", Columns: []string{"winners"}}
	for _, award := range a.Awards {
		if award.Board != string(rankings.Districts) || a.scope.School.ID == 0 { // a district's award is stored under its first school
			winners := a.sum(func(s school) int64 { return s.Won[award.ID] })
			table.Rows = append(table.Rows, Row{Label: Label{Names: []string{award.Title}, Board: award.Board}, Cells: []Cell{count(winners)}})
		}
	}
	return table
}

// comparison sets a campaign's figures beside those of the campaign that it was copied from.
func (a area) comparison(earlier area) Table {
	table, days := Table{Name: "comparison", Columns: []string{"this", "earlier"}}, min(a.Days, earlier.Days)
	for _, side := range []area{a, earlier} {
		all := side.total()
		column := []Row{
			figure("days", count(int64(side.Days))), figure("enrolled", headcount(all.Enrolled)), figure("took_part", headcount(all.TookPart)),
			figure("took_part_share", percentOfStudents(all.TookPart, all.Enrolled)),
			figure("finished_share", percentOfStudents(all.Finished, all.Enrolled)),
		}
		for _, row := range []Row{
			figure("checkins", side.unlessTotalsHidden(count(all.Checkins))), figure("participation", side.participation(side.Days)),
			figure("participation_alike", side.participation(days)),
		} {
			if privacy.Few(all.TookPart) {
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
