package report

import (
	"cmp"
	"maps"
	"slices"

	"daka/services/domain/privacy"
	"daka/services/platform/civil"
)

// span is the days on which some students first checked in. The zero span stands for several schools' pooled days.
type span struct{ first, last civil.Day }

// cohortRow is a row of a school's own retention table.
type cohortRow struct {
	span
	pooled bool // it joins days that had too few students for a row each
	joined int64
	// due counts the students for whom each of the retentionDays has ended and wasn't excused, and back those of them who checked in.
	due, back [len(retentionDays)]int64
}

// cohortRows groups a school's students by their first check-in: one row per day for the first month, and one per week after that.
func (c calendar) cohortRows(s school) (rows []cohortRow) {
	const singleDays = 31
	var spans [][]int
	for index := range c.Days {
		if index < singleDays || (index-singleDays)%7 == 0 {
			spans = append(spans, nil)
		}
		spans[len(spans)-1] = append(spans[len(spans)-1], index)
	}
	joinedOn := func(days []int) (students int64) {
		for _, index := range days {
			students += s.Cohorts[index].Students
		}
		return students
	}
	for _, pool := range pooled(spans, joinedOn) {
		days := slices.Concat(pool...)
		row := cohortRow{span: span{first: c.day(days[0]), last: c.day(days[len(days)-1])}, pooled: len(pool) > 1, joined: joinedOn(days)}
		for at, later := range retentionDays {
			for _, index := range days {
				if index+later < c.Ended && !c.excuses(index+later) {
					row.due[at] += s.Cohorts[index].Students
					row.back[at] += s.Cohorts[index].Back[at]
				}
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// retention adds up the schools' own rows. It keeps their pooled days apart, since subtracting the other schools would split them.
func (a area) retention() Table {
	units, bySpan := a.units, map[span]map[*unit][]cohortRow{}
	for _, u := range units {
		for _, row := range u.cohorts {
			key := row.span
			if row.pooled && len(units) > 1 {
				key = span{}
			}
			if bySpan[key] == nil {
				bySpan[key] = map[*unit][]cohortRow{}
			}
			bySpan[key][u] = append(bySpan[key][u], row)
		}
	}
	pooledLast := func(x, y span) int {
		return cmp.Or(cmp.Compare(oneIf(x.first == 0), oneIf(y.first == 0)), cmp.Compare(x.first, y.first))
	}
	table := Table{Name: "retention", Columns: []string{"joined", "back_1", "back_7", "back_14", "back_28"}}
	for _, key := range slices.SortedFunc(maps.Keys(bySpan), pooledLast) {
		label := Label{First: key.first, Last: key.last}
		if key == (span{}) {
			label.Figure = pooledDays
		}
		table.Rows = append(table.Rows, Row{Label: label, Cells: a.retentionCells(bySpan[key])})
	}
	return table.withoutBlankColumns()
}

func (a area) retentionCells(rows map[*unit][]cohortRow) []Cell {
	sum := func(of func(cohortRow) privacy.Range) privacy.Range {
		return a.sum(privacy.Parts, func(u *unit) (students privacy.Range) {
			for _, row := range rows[u] {
				students = students.Plus(of(row))
			}
			return students
		})
	}
	cells := []Cell{headcount(sum(func(row cohortRow) privacy.Range { return privacy.Exactly(row.joined) }))}
	for at := range retentionDays {
		due := sum(func(row cohortRow) privacy.Range { return privacy.Headcount(row.due[at]) })
		back := sum(func(row cohortRow) privacy.Range {
			if privacy.Few(row.due[at]) {
				return privacy.Between(0, row.back[at], privacy.SmallestGroup-1)
			}
			return privacy.Headcount(row.back[at])
		})
		cells = append(cells, percentOfStudents(back, due))
	}
	return cells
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
