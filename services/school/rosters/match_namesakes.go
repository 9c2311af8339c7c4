package rosters

import (
	"cmp"
	"slices"
)

// matchNamesakes matches classmates of the same name by number or, if the class was renumbered, by their position among the others.
func (c *listedClass) matchNamesakes(group namesakes, stayed []*entry) {
	// Namesakes at the end of a class may shift while nobody else does.
	last := filter(group.students, c.sitsLast)
	shifted := len(c.shifted) > 0 || c.whole && len(last) > 1 && slices.ContainsFunc(last, func(s *Enrolled) bool {
		return !slices.ContainsFunc(group.rows, func(e *entry) bool { return e.sameNumber(s.Person) })
	})
	holders := holdersOf(group.students)
	allKnown := len(group.rows) == len(group.students) &&
		!slices.ContainsFunc(group.rows, func(e *entry) bool { return holders[e.numberKey()] == nil })
	for _, e := range group.rows {
		student := holders[e.numberKey()]
		if c.isFree(student) && (!shifted || allKnown || e.masked() || len(c.index.former[student.ID]) > 0) {
			c.pair(e, student, sure)
		}
	}
	rows, students := filter(group.rows, isOpen), filter(group.students, c.isFree)
	if shifted {
		c.matchByNeighbours(rows, students, stayed)
		rows, students = filter(rows, isOpen), filter(students, c.isFree)
	}
	switch {
	case len(rows) == 1 && len(students) == 1:
		c.matchOnly(rows[0], students[0])
	case len(students) > 0 && (shifted || slices.ContainsFunc(rows, func(e *entry) bool { return e.Number == "" }) ||
		slices.ContainsFunc(students, func(s *Enrolled) bool { return s.Number == "" })):
		for _, e := range rows {
			e.verdict = faulty
			c.unclear = append(c.unclear, e)
		}
	}
}

func (c *listedClass) sitsLast(s *Enrolled) bool {
	return c.lastStayed.numbered() && s.longNumber()+s.NumberHash == "" && compareNumbers(s.Person, c.lastStayed) > 0
}

// matchByNeighbours pairs, in order, the namesakes who stand between the same classmates in the file as in the stored class.
func (c *listedClass) matchByNeighbours(rows []*entry, students []*Enrolled, stayed []*entry) {
	const largestClass = 500
	if len(c.rows) > largestClass {
		return
	}
	slices.SortFunc(stayed, func(a, b *entry) int { return compareNumbers(a.Person, b.Person) })
	if !slices.IsSortedFunc(stayed, func(a, b *entry) int { return compareNumbers(a.student.Person, b.student.Person) }) {
		return
	}
	gaps := make([]namesakes, len(stayed)+1)
	for _, e := range filter(rows, func(e *entry) bool { return e.numbered() }) {
		gap, _ := slices.BinarySearchFunc(stayed, e.Person, func(s *entry, p Person) int { return compareNumbers(s.Person, p) })
		gaps[gap].rows = append(gaps[gap].rows, e)
	}
	for _, student := range filter(students, func(s *Enrolled) bool { return s.numbered() }) {
		gap, _ := slices.BinarySearchFunc(stayed, student.Person, func(s *entry, p Person) int { return compareNumbers(s.student.Person, p) })
		gaps[gap].students = append(gaps[gap].students, student)
	}
	for _, gap := range gaps {
		if len(gap.rows) != len(gap.students) {
			continue
		}
		slices.SortFunc(gap.rows, func(a, b *entry) int { return compareNumbers(a.Person, b.Person) })
		slices.SortFunc(gap.students, func(a, b *Enrolled) int { return compareNumbers(a.Person, b.Person) })
		for i, e := range gap.rows {
			c.pair(e, gap.students[i], sure)
		}
	}
}

func compareNumbers(a, b Person) int {
	first, second := a.numberKey(), b.numberKey()
	return cmp.Or(cmp.Compare(len(first), len(second)), cmp.Compare(first, second))
}

func (c *listedClass) reportNamesakes() {
	for _, e := range c.unclear {
		if e.Number == "" {
			c.fail(*e.Row, "name_ambiguous", "Name", e.Name)
		} else {
			c.fail(*e.Row, "roster_namesakes_unclear", "Name", e.Name, "Number", e.Number)
		}
	}
}
