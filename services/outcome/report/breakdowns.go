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
		all.Names = append(all.Names, g.Names...)
		all.Grades = append(all.Grades, g.Grades...)
		all.counts = all.plus(g.counts)
		all.Figure = cmp.Or(all.Figure, g.Figure)
		all.Within = cmp.Or(all.Within, g.Within)
	}
	return all
}

// The columns of a breakdown that count students, and add up to a total.
const (
	tookPartColumn = 1
	finishedColumn = 2
)

// rowsOf returns one row per pool. The pools add up to the row parent, or to the report's totals if parent is nil.
func (a area) rowsOf(pools [][]group, parent *Row) (rows []Row) {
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
		if parent != nil && parent.Cells[index].Form == Hidden {
			ok = false // the parts would add up to the hidden figure
		} else if privacy.Few(of(joined(groups))) {
			ok = true // the total isn't shown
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
		participation := a.unlessTotalsHidden(percent(g.OnDueDays, due*g.Enrolled))
		if tookPart[i].Form != Count {
			participation = Cell{Form: Hidden}
		}
		rows = append(rows, Row{Label: g.Label, Cells: []Cell{headcount(g.Enrolled), tookPart[i], finished[i], participation}})
	}
	return rows
}

// breakdown returns a table of rows, or an empty table if there is only one row, which would repeat the total.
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

// byPlace breaks the campaign down by district, or a district by school.
func (a area) byPlace() Table {
	if a.scope.District != "" {
		return breakdown("schools", a.rowsOf(a.schoolPools(), nil))
	}
	sums, apart := map[string]counts{}, group{Label: Label{Figure: smallSchools}}
	for _, s := range a.Schools {
		if slices.Contains(a.apart, s.ID) {
			apart.counts = apart.plus(s.total())
		} else {
			sums[s.District] = sums[s.District].plus(s.total())
		}
	}
	return breakdown("districts", a.rowsOf(pooled(append(largestFirst(sums), apart), sizeOf), nil))
}

// schoolPools groups a district's schools into rows. It never pools a small school with a large one, whose own report could be subtracted.
func (a area) schoolPools() [][]group {
	large, small := map[string]counts{}, make([][]group, len(a.smallPools))
	for _, s := range a.Schools {
		if at := slices.IndexFunc(a.smallPools, func(pool []int64) bool { return slices.Contains(pool, s.ID) }); at >= 0 {
			small[at] = append(small[at], group{Label: Label{Names: []string{s.Name}}, counts: s.total()})
		} else {
			large[s.Name] = s.total()
		}
	}
	return append(pooled(largestFirst(large), sizeOf), small...)
}

// age is a grade within its division. Either field is mixed for students whom their school's report pools with other grades or divisions.
type age struct{ division, grade int }

const mixed = 100

// compareAges sorts an unknown division or grade after the known ones, and mixed last.
func compareAges(x, y age) int {
	order := func(number int) int { return cmp.Or(number, mixed-1) }
	return cmp.Or(cmp.Compare(order(x.division), order(y.division)), cmp.Compare(order(x.grade), order(y.grade)))
}

// poolAges returns the rows of the divisions table, each split into its rows of the grades table. Grades are pooled only within one
// division row, so that neither table reveals the other's pools.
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

// ages sums the counts by age. It keeps each school's pools together, since subtracting the other schools' reports would otherwise split
// them.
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
		if whole := s.total(); whole.Enrolled < privacy.SmallestMentioned(a.campaign) {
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
		divisionPools = append(divisionPools, []group{all})
		gradePools = append(gradePools, within)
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
