package report

import (
	"cmp"
	"maps"
	"slices"

	"daka/services/domain/privacy"
	"daka/services/domain/scoring"
)

// The labels of rows that pool small groups from several places.
const (
	smallSchools = "small_schools"
	smallGroups  = "small_groups"
)

// group is one or more districts, schools, divisions or grades.
type group struct {
	Label
	counts
}

func sizeOf(g group) int64 { return g.Enrolled }

func joined(pool []group) (all group) {
	for _, g := range pool {
		all.Names, all.Grades, all.counts = append(all.Names, g.Names...), append(all.Grades, g.Grades...), all.plus(g.counts)
		all.Figure, all.Within = cmp.Or(all.Figure, g.Figure), cmp.Or(all.Within, g.Within)
	}
	return all
}

// The columns of a breakdown that count students, and add up to a total.
const (
	tookPartColumn = 1
	finishedColumn = 2
)

// rowsOf takes the groups that make up the row whole, or with none the report's totals.
func (a area) rowsOf(pools [][]group, whole *Row) (rows []Row) {
	var groups []group
	for _, pool := range pools {
		groups = append(groups, joined(pool))
	}
	column := func(index int, of func(group) int64) []Cell {
		var counts []int64
		for _, g := range groups {
			counts = append(counts, of(g))
		}
		cells, ok := covered(counts, 0)
		if whole != nil && whole.Cells[index].Form == Hidden {
			ok = false // or its parts would add up to it
		} else if privacy.Few(of(joined(groups))) {
			ok = true // the total isn't given
		}
		if !ok {
			return slices.Repeat([]Cell{{Form: Hidden}}, len(groups))
		}
		return cells
	}
	tookPart := column(tookPartColumn, func(g group) int64 { return g.TookPart })
	finished := column(finishedColumn, func(g group) int64 { return g.Finished })
	due := a.campaign.DaysDue(scoring.Period{Span: scoring.Overall}, scoring.Cutoff{Current: a.day(a.Days - 1)})
	for i, g := range groups {
		participation := a.ofCheckins(percent(g.OnDueDays, due*g.Enrolled))
		if tookPart[i].Form != Count {
			participation = Cell{Form: Hidden}
		}
		rows = append(rows, Row{Label: g.Label, Cells: []Cell{heads(g.Enrolled), tookPart[i], finished[i], participation}})
	}
	return rows
}

// breakdown has no rows if there would be only one, which would repeat the whole.
func breakdown(name string, rows []Row) Table {
	if len(rows) < 2 {
		return Table{}
	}
	return Table{Name: name, Columns: []string{"enrolled", "took_part", "finished", "participation"}, Rows: rows}
}

func largestFirst(sums map[string]counts) (groups []group) {
	for _, place := range slices.Sorted(maps.Keys(sums)) {
		groups = append(groups, group{Label: Label{Names: []string{place}}, counts: sums[place]})
	}
	slices.SortStableFunc(groups, func(x, y group) int { return cmp.Compare(y.Enrolled, x.Enrolled) })
	return groups
}

// byPlace parts the campaign into districts, and a district into schools.
func (a area) byPlace() Table {
	if a.scope.District != "" {
		return breakdown("schools", a.rowsOf(a.schoolPools(), nil))
	}
	sums, apart := map[string]counts{}, group{Label: Label{Figure: smallSchools}}
	for _, s := range a.Schools {
		if slices.Contains(a.apart, s.ID) {
			apart.counts = apart.plus(s.whole())
		} else {
			sums[s.District] = sums[s.District].plus(s.whole())
		}
	}
	return breakdown("districts", a.rowsOf(pooled(append(largestFirst(sums), apart), sizeOf), nil))
}

// schoolPools never joins a small school to a large one, whose own report could be subtracted.
func (a area) schoolPools() [][]group {
	large, small := map[string]counts{}, make([][]group, len(a.smallPools))
	for _, s := range a.Schools {
		if at := slices.IndexFunc(a.smallPools, func(pool []int64) bool { return slices.Contains(pool, s.ID) }); at >= 0 {
			small[at] = append(small[at], group{Label: Label{Names: []string{s.Name}}, counts: s.whole()})
		} else {
			large[s.Name] = s.whole()
		}
	}
	return append(pooled(largestFirst(large), sizeOf), small...)
}

// age is a grade within its division. Either is mixed for students whom their own school's report pools with others.
type age struct{ division, grade int }

const mixed = 100

// compareAges puts those of no division or grade after the others, and the mixed last.
func compareAges(x, y age) int {
	order := func(number int) int { return cmp.Or(number, mixed-1) }
	return cmp.Or(cmp.Compare(order(x.division), order(y.division)), cmp.Compare(order(x.grade), order(y.grade)))
}

// poolAges returns the rows of the divisions, each as the rows of its grades. Grades are pooled only within a row of the divisions,
// so that neither table undoes the other's pools.
func poolAges(sums map[age]counts) (rows [][][]age) {
	var divisions [][]age
	for _, next := range slices.SortedFunc(maps.Keys(sums), compareAges) {
		if len(divisions) == 0 || divisions[len(divisions)-1][0].division != next.division {
			divisions = append(divisions, nil)
		}
		divisions[len(divisions)-1] = append(divisions[len(divisions)-1], next)
	}
	enrolled := func(ages []age) (students int64) {
		for _, one := range ages {
			students += sums[one].Enrolled
		}
		return students
	}
	for _, pool := range pooled(divisions, enrolled) {
		rows = append(rows, pooled(slices.Concat(pool...), func(one age) int64 { return sums[one].Enrolled }))
	}
	return rows
}

// ages keeps each school's pools whole in a wider report. Otherwise that, less the other schools' reports, would part them again.
func (a area) ages() map[age]counts {
	sums, across := map[age]counts{}, age{division: mixed, grade: mixed}
	if len(a.campaign.Divisions) == 0 {
		across.division = 0
	}
	for _, s := range a.Schools {
		own := map[age]counts{}
		for grade, c := range s.Grades {
			own[age{division: a.campaign.Divisions.Of(grade), grade: grade}] = c
		}
		if len(a.Schools) == 1 {
			return own
		}
		if whole := s.whole(); whole.Enrolled < privacy.SmallestMentioned(a.campaign) {
			sums[across] = sums[across].plus(whole)
			continue
		}
		for _, pool := range slices.Concat(poolAges(own)...) {
			to := pool[0]
			if len(pool) > 1 {
				to.grade = mixed
			}
			if to.division != pool[len(pool)-1].division {
				to = across
			}
			for _, from := range pool {
				sums[to] = sums[to].plus(own[from])
			}
		}
	}
	return sums
}

func (a area) byAge() (divisions, grades Table) {
	sums := a.ages()
	var divisionPools [][]group
	var gradePools [][][]group
	for _, row := range poolAges(sums) {
		var members []group
		within := make([][]group, len(row))
		for i, pool := range row {
			for _, one := range pool {
				within[i] = append(within[i], group{Label: a.gradeLabel(one), counts: sums[one]})
				members = append(members, group{Label: a.divisionLabel(one), counts: sums[one]})
			}
		}
		all := joined(members)
		all.Names = slices.Compact(all.Names)
		divisionPools, gradePools = append(divisionPools, []group{all}), append(gradePools, within)
	}
	divisionRows := a.rowsOf(divisionPools, nil)
	var gradeRows []Row
	for i, within := range gradePools {
		gradeRows = append(gradeRows, a.rowsOf(within, &divisionRows[i])...)
	}
	return breakdown("divisions", divisionRows), breakdown("grades", gradeRows)
}

func (a area) divisionLabel(of age) Label {
	if of.division == mixed {
		return Label{Figure: smallGroups}
	}
	return Label{Names: []string{a.campaign.Divisions.Name(of.division)}}
}

func (a area) gradeLabel(of age) Label {
	if of.grade != mixed {
		return Label{Grades: []int{of.grade}}
	}
	label := Label{Figure: smallGroups}
	if of.division != mixed && of.division != 0 {
		label.Within = a.campaign.Divisions.Name(of.division)
	}
	return label
}
