package rosters

import (
	"cmp"
	"slices"

	"daka/services/spelling"
)

// listedClass is a class of the file beside the stored one.
type listedClass struct {
	*planner
	rows       []*entry
	students   []*Enrolled
	holders    map[string]*Enrolled // by number
	whole      bool                 // the file lists the class, and not just some newcomers
	shifted    bool                 // some of those who stay have other numbers
	lastStayed Person               // of them, the one who had the highest
	unclear    []*entry             // namesakes whom nothing tells apart
}

func (p *planner) listedClasses() (classes []*listedClass) {
	byPlace := map[place]*listedClass{}
	for _, e := range p.entries {
		class := byPlace[e.place()]
		if class == nil {
			class = &listedClass{planner: p, students: p.stored[e.place()], holders: map[string]*Enrolled{}}
			for _, student := range class.students {
				class.holders[student.numberKey()], class.holders[spelling.NumberKey(student.Number, "")] = student, student
			}
			delete(class.holders, "")
			byPlace[e.place()], classes = class, append(classes, class)
		}
		class.rows = append(class.rows, e)
	}
	return classes
}

// namesakes are the rows and the students of one name in one class.
type namesakes struct {
	rows     []*entry
	students []*Enrolled
}

// matchNames matches the class as a whole: where the names stay, the numbers follow them.
func (c *listedClass) matchNames() {
	var groups []*namesakes
	byName, stay := map[string]*namesakes{}, 0
	for _, e := range c.rows {
		name := spelling.Folded(e.Name)
		if byName[name] == nil {
			byName[name] = &namesakes{}
			groups = append(groups, byName[name])
		}
		if isOpen(e) {
			byName[name].rows = append(byName[name].rows, e)
		}
	}
	for _, student := range c.students {
		if group := byName[spelling.Folded(student.Name)]; group != nil {
			if stay++; c.isFree(student) {
				group.students = append(group.students, student)
			}
		}
	}
	c.whole = 2*stay > len(c.students) || stay >= 2 && 2*stay >= len(c.rows)
	for _, group := range groups {
		if len(group.rows) == 1 && len(group.students) == 1 {
			c.matchOnly(group.rows[0], group.students[0])
		}
	}
	stayed := those(c.rows, func(e *entry) bool {
		return e.verdict == sure && e.numbered() && e.student.numbered() && e.NumberHash == ""
	})
	for _, e := range stayed {
		if c.shifted = c.shifted || !e.sameNumber(e.student.Person); compareNumbers(e.student.Person, c.lastStayed) > 0 {
			c.lastStayed = e.student.Person
		}
	}
	for _, group := range groups {
		if len(group.students) > 0 && len(group.rows) > 0 && len(group.rows)+len(group.students) > 2 {
			c.matchNamesakes(*group, stayed)
		}
	}
}

// matchOnly matches the one row and the one student of a name.
func (c *listedClass) matchOnly(e *entry, student *Enrolled) {
	wasTheirs := slices.ContainsFunc(c.index.former[student.ID], e.sameNumber)
	switch known := c.holders[e.numberKey()] != nil; {
	case e.Number == "" || student.Number == "" || e.sameNumber(student.Person):
		c.pair(e, student, sure)
	case wasTheirs:
		c.pair(e, student, byHand)
	case e.NumberHash != "" && student.NumberHash != "" && !known:
		c.pair(e, student, doubtful)
	case c.whole || known:
		c.pair(e, student, sure)
	}
}

// matchNamesakes goes by number, unless the class was renumbered. Then it goes by who sits around them.
func (c *listedClass) matchNamesakes(group namesakes, stayed []*entry) {
	// If one of the last two of a class has left, the other may have moved up alone.
	shifted := c.shifted || c.whole && len(group.rows) < len(group.students) && len(those(group.students, c.sitsLast)) > 1
	holders := map[string]*Enrolled{}
	for _, student := range group.students {
		holders[spelling.NumberKey(student.Number, "")], holders[student.numberKey()] = student, student
	}
	delete(holders, "")
	allKnown := len(group.rows) == len(group.students) &&
		!slices.ContainsFunc(group.rows, func(e *entry) bool { return holders[e.numberKey()] == nil })
	for _, e := range group.rows {
		student := holders[e.numberKey()]
		if c.isFree(student) && (!shifted || allKnown || e.masked() || len(c.index.former[student.ID]) > 0) {
			c.pair(e, student, sure)
		}
	}
	rows, students := those(group.rows, isOpen), those(group.students, c.isFree)
	if shifted {
		c.matchByNeighbours(rows, students, stayed)
		rows, students = those(rows, isOpen), those(students, c.isFree)
	}
	switch {
	case len(rows) == 1 && len(students) == 1:
		c.matchOnly(rows[0], students[0])
	case len(students) > 0 && (shifted || slices.ContainsFunc(rows, func(e *entry) bool { return e.Number == "" }) ||
		slices.ContainsFunc(students, func(s *Enrolled) bool { return s.Number == "" })):
		for _, e := range rows {
			e.verdict, c.unclear = faulty, append(c.unclear, e)
		}
	}
}

func (c *listedClass) sitsLast(s *Enrolled) bool {
	return c.lastStayed.numbered() && s.longNumber()+s.NumberHash == "" && compareNumbers(s.Person, c.lastStayed) > 0
}

// matchByNeighbours pairs, in order, the namesakes who have the same classmates before them as they had.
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
	for _, e := range those(rows, func(e *entry) bool { return e.numbered() }) {
		gap, _ := slices.BinarySearchFunc(stayed, e.Person, func(s *entry, p Person) int { return compareNumbers(s.Person, p) })
		gaps[gap].rows = append(gaps[gap].rows, e)
	}
	for _, student := range those(students, func(s *Enrolled) bool { return s.numbered() }) {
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

// matchCorrections takes a small change of the name at a known number for a correction, unless either name is that of a child
// who may be changing class.
func (c *listedClass) matchCorrections(names elsewhere) {
	for _, e := range those(c.rows, isOpen) {
		student := c.holders[e.numberKey()]
		if !c.isFree(student) || names.rows[nameInSchool(student.Person)] || spelling.CompareNames(e.Name, student.Name) < spelling.OneSlip {
			continue
		}
		if names.students[nameInSchool(e.Person)] && e.longNumber() == "" {
			c.pair(e, student, doubtful)
		} else {
			c.pair(e, student, sure)
		}
	}
}

// findDoubts asks about each row that is left with an absent classmate's number, or with nearly their name.
func (c *listedClass) findDoubts() {
	const mostPairs = 10_000
	rows, absent := those(c.rows, isOpen), those(c.students, c.isFree)
	if len(rows)*len(absent) > mostPairs {
		absent = nil
	}
	for _, e := range rows {
		least := spelling.SoundAlike
		if c.whole {
			least = spelling.OneSlip
		}
		similar := those(absent, func(s *Enrolled) bool {
			toldApart := e.longNumber() != "" && s.longNumber() != "" || e.NumberHash != "" && s.NumberHash != "" ||
				!c.whole && e.numbered() && s.numbered()
			return c.isFree(s) && !toldApart && spelling.CompareNames(e.Name, s.Name) >= least
		})
		switch {
		case len(similar) == 1 && c.whole && spelling.CompareNames(e.Name, similar[0].Name) == spelling.SoundAlike:
			c.pair(e, similar[0], sure)
		case len(similar) > 0:
			c.pair(e, similar[0], doubtful)
		}
	}
	for _, e := range those(rows, isOpen) {
		if student := c.holders[e.numberKey()]; c.isFree(student) {
			c.pair(e, student, doubtful)
		}
	}
}
