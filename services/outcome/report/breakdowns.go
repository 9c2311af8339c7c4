package report

import (
	"cmp"
	"maps"
	"slices"

	"daka/services/domain/privacy"
)

// The labels of rows that pool small groups from several places.
const (
	smallSchools = "small_schools"
	smallGroups  = "small_groups"
	pooledDays   = "pooled_days"
)

// group is one or more districts, schools, divisions or grades.
type group struct {
	Label
	turnout
}

func sizeOf(g group) int64 { return g.enrolled }

func joined(pool []group) (all group) {
	for _, g := range pool {
		all.Names = append(all.Names, g.Names...)
		all.Grades = append(all.Grades, g.Grades...)
		all.turnout = all.plus(g.turnout)
		all.Figure = cmp.Or(all.Figure, g.Figure)
		all.Within = cmp.Or(all.Within, g.Within)
	}
	return all
}

// breakdown returns a table with one row per pool, or an empty table if there is only one, which would repeat the total.
func (a area) breakdown(name string, pools [][]group) Table {
	if len(pools) < 2 {
		return Table{}
	}
	table := Table{Name: name, Columns: []string{"enrolled", "took_part", "finished", "participation"}}
	for _, pool := range pools {
		g := joined(pool)
		cells := []Cell{count(privacy.Exactly(g.places)), headcount(g.tookPart), headcount(g.finished), a.participation(g.turnout)}
		table.Rows = append(table.Rows, Row{Label: g.Label, Cells: cells})
	}
	return table
}

// byPlace breaks the campaign down by district, or a district by school.
func (a area) byPlace() Table {
	if a.scope.District == "" {
		return a.breakdown("districts", pooled(a.districts, sizeOf))
	}
	var schools []group
	for _, u := range a.units {
		own := turnout{
			enrolled: u.enrolled, places: u.places, notDue: u.notDue, tookPart: u.tookPart, finished: u.finished, onDueDays: u.onDueDays,
		}
		schools = append(schools, group{Label: Label{Names: u.names}, turnout: own})
	}
	slices.SortStableFunc(schools, func(x, y group) int { // the largest come first, and the pool of small schools last
		return cmp.Or(cmp.Compare(oneIf(len(x.Names) != 1), oneIf(len(y.Names) != 1)), cmp.Compare(y.enrolled, x.enrolled))
	})
	return a.breakdown("schools", pooled(schools, sizeOf))
}

// place is a district's part of the whole campaign.
type place struct {
	Label
	counts
}

// placesOf counts each district as its own report does, the largest first. The schools that those reports leave out come last.
func (c calendar) placesOf(schools []school) (places []place) {
	byDistrict := map[string][]school{}
	for _, s := range schools {
		byDistrict[s.District] = append(byDistrict[s.District], s)
	}
	var apart []school
	for _, name := range slices.Sorted(maps.Keys(byDistrict)) {
		pools, leftOut := poolSchools(c.campaign, byDistrict[name])
		places = append(places, place{Label: Label{Names: []string{name}}, counts: merged(slices.Concat(pools...), c.Days).total()})
		apart = append(apart, leftOut...)
	}
	slices.SortStableFunc(places, func(x, y place) int { return cmp.Compare(y.Enrolled, x.Enrolled) })
	return append(places, place{Label: Label{Figure: smallSchools}, counts: merged(apart, c.Days).total()})
}

// districtRows splits the whole campaign's unit by district.
func (c calendar) districtRows(whole *unit, schools []school) (rows []group) {
	var sums []counts
	for _, pool := range pooled(c.placesOf(schools), func(p place) int64 { return p.Enrolled }) {
		var row group
		var sum counts
		for _, p := range pool {
			row.Names, row.Figure, sum = append(row.Names, p.Names...), cmp.Or(row.Figure, p.Figure), sum.plus(p.counts)
		}
		rows, sums = append(rows, row), append(sums, sum)
	}
	// If this table and the table of grades hid a total differently, each would narrow the other's range.
	agree := func(x, y privacy.Range) bool { return x.Exact() && y.Exact() || x.Few() && y.Few() }
	turnouts, tookPart, finished := whole.coverRows(c, sums)
	for i, own := range turnouts {
		if !agree(tookPart, whole.tookPart) {
			own.tookPart = privacy.Between(0, sums[i].TookPart, own.enrolled)
		}
		if !agree(finished, whole.finished) {
			own.finished = privacy.Between(0, sums[i].Finished, own.enrolled)
		}
		rows[i].turnout = own
	}
	return rows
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
func poolAges(sizes map[age]int64) (rows [][][]age) {
	var divisions [][]age
	for _, next := range slices.SortedFunc(maps.Keys(sizes), compareAges) {
		if len(divisions) == 0 || divisions[len(divisions)-1][0].division != next.division {
			divisions = append(divisions, nil)
		}
		divisions[len(divisions)-1] = append(divisions[len(divisions)-1], next)
	}
	enrolled := func(ages []age) (students int64) {
		for _, one := range ages {
			students += sizes[one]
		}
		return students
	}
	for _, pool := range pooled(divisions, enrolled) {
		rows = append(rows, pooled(slices.Concat(pool...), func(one age) int64 { return sizes[one] }))
	}
	return rows
}

// allAges is the age of students who are pooled across divisions.
func (c calendar) allAges() age {
	if len(c.campaign.Divisions) == 0 {
		return age{grade: mixed}
	}
	return age{division: mixed, grade: mixed}
}

// ages sums the schools' own rows by age. It keeps each school's pools together, since subtracting the other schools' reports would
// otherwise split them. A single school's pool has its figures under its first age.
func (a area) ages() (sizes map[age]int64, sums map[age]turnout) {
	sizes, sums = map[age]int64{}, map[age]turnout{}
	units, byAge := a.units, map[age]map[*unit]turnout{}
	for _, u := range units {
		for _, row := range u.grades {
			pool := slices.SortedFunc(maps.Keys(row.enrolled), compareAges)
			to := pool[0]
			switch {
			case len(units) == 1:
				maps.Copy(sizes, row.enrolled)
			case to.division != pool[len(pool)-1].division:
				to = a.allAges()
			case len(pool) > 1:
				to.grade = mixed
			}
			if byAge[to] == nil {
				byAge[to] = map[*unit]turnout{}
			}
			byAge[to][u] = byAge[to][u].plus(row.turnout)
		}
	}
	for to, of := range byAge {
		sum := turnout{
			tookPart:  a.sum(privacy.Parts, func(u *unit) privacy.Range { return of[u].tookPart }),
			finished:  a.sum(privacy.Parts, func(u *unit) privacy.Range { return of[u].finished }),
			onDueDays: a.sum(privacy.Parts, func(u *unit) privacy.Range { return of[u].onDueDays }),
		}
		for _, own := range of {
			sum.enrolled += own.enrolled
			sum.places += own.places
			sum.notDue += own.notDue
		}
		sums[to] = sum
		if len(units) > 1 {
			sizes[to] = sum.enrolled
		}
	}
	return sizes, sums
}

func (a area) byAge() (divisions, grades Table) {
	sizes, sums := a.ages()
	var divisionPools, gradePools [][]group
	for _, row := range poolAges(sizes) {
		var members []group
		for _, pool := range row {
			var within []group
			for _, one := range pool {
				within = append(within, group{Label: a.gradeLabel(one), turnout: sums[one]})
				members = append(members, group{Label: a.divisionLabel(one), turnout: sums[one]})
			}
			gradePools = append(gradePools, within)
		}
		all := joined(members)
		all.Names = slices.Compact(all.Names)
		divisionPools = append(divisionPools, []group{all})
	}
	return a.breakdown("divisions", divisionPools), a.breakdown("grades", gradePools)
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
