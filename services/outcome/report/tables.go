package report

import (
	"slices"

	"daka/services/boards/rankings"
	"daka/services/domain/privacy"
)

func (a area) tables() []Table {
	divisions, grades := a.byAge()
	tables := []Table{
		a.reach(), a.activity(), a.granted(), a.byDay(), a.byPlace(), divisions, grades,
		a.retention(), a.runs(), a.badges(), a.rewards(), a.awards(),
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })
}

func figure(name string, cells ...Cell) Row { return Row{Label: Label{Figure: name}, Cells: cells} }

func (a area) reach() Table {
	all := a.turnout()
	enrolled, signedIn := privacy.Exactly(all.places), a.sum(privacy.Students, func(u *unit) privacy.Range { return u.signedIn })
	step := func(name string, students privacy.Range) Row {
		return figure(name, headcount(students), percentOfStudents(students, enrolled))
	}
	return Table{Name: "reach", Columns: []string{"students", "of_enrolled"}, Rows: []Row{
		step("enrolled", enrolled), step("signed_in", signedIn), step("took_part", all.tookPart), step("finished", all.finished),
	}}
}

func (a area) activity() Table {
	all, checkins := a.turnout(), a.checkins()
	if all.tookPart.Few() {
		return Table{}
	}
	rows := []Row{
		figure("checkins", count(checkins)), figure("participation", a.participation(all)),
		figure("days_each", average(checkins, all.tookPart)),
		figure("recorded", percent(a.sum(privacy.Activity, func(u *unit) privacy.Range { return u.recorded }), checkins)),
	}
	var earned privacy.Range
	for index := range a.Badges {
		earned = earned.Plus(a.earned(index))
	}
	for _, row := range []Row{
		figure("right_answers", count(a.sum(privacy.Activity, func(u *unit) privacy.Range { return u.rightAnswers }))),
		figure("minutes", count(a.sum(privacy.Activity, func(u *unit) privacy.Range { return u.minutes }))), figure("badges", count(earned)),
	} {
		if row.Cells[0].Value > 0 {
			rows = append(rows, row)
		}
	}
	return Table{Name: "activity", Columns: []string{"value"}, Rows: rows}
}

func (a area) byDay() Table {
	table := Table{Name: "days", Columns: []string{"checked_in", "of_enrolled"}}
	for index := range a.Days {
		students, day := a.checkinsOn(index), a.day(index)
		cells := []Cell{headcount(students), percentOfStudents(students, privacy.Exactly(a.enrolledOn(index)))}
		table.Rows = append(table.Rows, Row{Label: Label{First: day, Last: day}, Cells: cells})
	}
	return table
}

func (a area) runs() Table {
	table, tookPart := Table{Name: "runs", Columns: []string{"students", "of_participants"}}, a.turnout().tookPart
	for index, least := range runLengths {
		if least <= a.Days {
			students := a.sum(privacy.Students, func(u *unit) privacy.Range { return u.runs[index] })
			cells := []Cell{headcount(students), percentOfStudents(students, tookPart)}
			table.Rows = append(table.Rows, Row{Label: Label{Run: least}, Cells: cells})
		}
	}
	return table
}

func (a area) earned(badge int) privacy.Range {
	return a.sum(privacy.Students, func(u *unit) privacy.Range { return u.badges[badge] })
}

func (a area) badges() Table {
	table, tookPart := Table{Name: "badges", Columns: []string{"students", "of_participants"}}, a.turnout().tookPart
	for index, badge := range a.Badges {
		if students := a.earned(index); students.Low > 0 {
			cells := []Cell{headcount(students), percentOfStudents(students, tookPart)}
			table.Rows = append(table.Rows, Row{Label: Label{Badge: badge}, Cells: cells})
		}
	}
	return table
}

func (a area) rewards() Table {
	table := Table{Name: "rewards", Columns: []string{"claimed", "handed_over"}}
	for index, reward := range a.Rewards {
		claimed := a.sum(privacy.Students, func(u *unit) privacy.Range { return u.claimed[index] })
		handed := a.sum(privacy.Students, func(u *unit) privacy.Range { return u.handed[index] })
		table.Rows = append(table.Rows, Row{Label: Label{Names: []string{reward.Title}}, Cells: []Cell{headcount(claimed), headcount(handed)}})
	}
	return table
}

// awards hides no count, since the results page publishes them all.
func (a area) awards() Table {
	table := Table{Name: "awards", Columns: []string{"winners"}}
	for _, award := range a.Awards {
		if award.Board != string(rankings.Districts) || a.scope.School.ID == 0 { // a district's award is stored under its first school
			winners := a.sum(privacy.Students, func(u *unit) privacy.Range { return privacy.Exactly(u.won[award.ID]) })
			table.Rows = append(table.Rows, Row{Label: Label{Names: []string{award.Title}, Board: award.Board}, Cells: []Cell{count(winners)}})
		}
	}
	return table
}

// comparison sets a campaign's figures beside those of the campaign that it was copied from.
func (a area) comparison(earlier area) Table {
	table, days := Table{Name: "comparison", Columns: []string{"this", "earlier"}}, min(a.Days, earlier.Days)
	for _, side := range []area{a, earlier} {
		all := side.turnout()
		enrolled := privacy.Exactly(all.places)
		column := []Row{
			figure("days", count(privacy.Exactly(int64(side.Days)))), figure("enrolled", headcount(enrolled)),
			figure("took_part", headcount(all.tookPart)), figure("took_part_share", percentOfStudents(all.tookPart, enrolled)),
			figure("finished_share", percentOfStudents(all.finished, enrolled)),
		}
		for _, row := range []Row{
			figure("checkins", count(side.checkins())), figure("participation", side.participation(all)),
			figure("participation_alike", side.earlyParticipation(days)),
		} {
			if all.tookPart.Few() {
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
