package rosters

import (
	"slices"

	"daka/services/domain/normalize"
)

// listedClass pairs the rows of one class in the file with the stored students of that class.
type listedClass struct {
	*planner
	rows       []*entry
	students   []*Enrolled
	holders    map[string]*Enrolled // by number
	covered    bool                 // the file has rows for most of the class, so a student without a row is absent
	whole      bool                 // covered, and the rows are mostly the same children
	names      map[string]bool      // the folded names in the file
	stay       int                  // how many stored students have one of those names
	shifted    []*entry             // rows matched by name whose number has changed
	lastStayed Person               // the student matched by name who had the highest number
	unclear    []*entry             // rows of namesakes that can't be told apart
}

func (p *planner) listedClasses() (classes []*listedClass) {
	byPlace := map[place]*listedClass{}
	for _, e := range p.entries {
		class := byPlace[e.place()]
		if class == nil {
			students := p.stored[e.place()]
			class = &listedClass{planner: p, students: students, holders: holdersOf(students)}
			byPlace[e.place()] = class
			classes = append(classes, class)
		}
		class.rows = append(class.rows, e)
	}
	for _, class := range classes {
		listed := map[string]bool{}
		for _, e := range class.rows {
			listed[normalize.Folded(e.Name)] = true
		}
		class.names = listed
		class.stay = len(filter(class.students, func(s *Enrolled) bool { return listed[normalize.Folded(s.Name)] }))
		mostStay := 2*class.stay > len(class.students)
		class.covered = mostStay || covers(len(class.rows), len(class.students))
		class.whole = mostStay || class.covered && class.stay >= 2 && 2*class.stay >= len(class.rows)
	}
	return classes
}

// covers reports whether a list is long enough to be a whole class of that many students.
func covers(rows, students int) bool { return 4*rows >= 3*students }

// holdersOf indexes students by number. A student with a national ID is also indexed by its masked form.
func holdersOf(students []*Enrolled) map[string]*Enrolled {
	holders := map[string]*Enrolled{}
	for _, student := range students {
		holders[student.numberKey()], holders[normalize.NumberKey(student.Number, "")] = student, student
	}
	delete(holders, "")
	return holders
}

// namesakes are the rows and the students of one name in one class.
type namesakes struct {
	rows     []*entry
	students []*Enrolled
}

// matchNames matches the class by name. If the class has been renumbered, the students get the file's numbers.
func (c *listedClass) matchNames() {
	var groups []*namesakes
	byName := map[string]*namesakes{}
	for _, e := range c.rows {
		name := normalize.Folded(e.Name)
		if byName[name] == nil {
			byName[name] = &namesakes{}
			groups = append(groups, byName[name])
		}
		if isOpen(e) {
			byName[name].rows = append(byName[name].rows, e)
		}
	}
	for _, student := range c.students {
		if group := byName[normalize.Folded(student.Name)]; group != nil && c.isFree(student) {
			group.students = append(group.students, student)
		}
	}
	for _, group := range groups {
		if len(group.rows) == 1 && len(group.students) == 1 {
			c.matchOnly(group.rows[0], group.students[0])
		}
	}
	stayed := filter(c.rows, func(e *entry) bool {
		return (e.verdict == sure || e.verdict == doubtful) && e.numbered() && e.student.numbered() && e.NumberHash == ""
	})
	for _, e := range stayed {
		if !e.sameNumber(e.student.Person) {
			c.shifted = append(c.shifted, e)
		}
		if compareNumbers(e.student.Person, c.lastStayed) > 0 {
			c.lastStayed = e.student.Person
		}
	}
	for _, group := range groups {
		if len(group.students) > 0 && len(group.rows) > 0 && len(group.rows)+len(group.students) > 2 {
			c.matchNamesakes(*group, stayed)
		}
	}
}

// matchOnly matches the only row and the only student that have a name, unless their numbers suggest two children.
func (c *listedClass) matchOnly(e *entry, student *Enrolled) {
	wasTheirs := slices.ContainsFunc(c.index.former[student.ID], e.sameNumber)
	switch holder := c.holders[e.numberKey()]; {
	case wasTheirs && !e.sameNumber(student.Person):
		c.pair(e, student, byHand)
	case e.Number == "" || student.Number == "" || e.sameNumber(student.Person):
		c.pair(e, student, sure)
	case e.toldApart(student.Person):
		c.pair(e, student, doubtful)
	case c.whole || holder != nil && (c.covered || c.names[normalize.Folded(holder.Name)]) && len(c.rows) <= 2*c.stay+1:
		c.pair(e, student, sure)
	}
}

// matchCorrections treats a slightly different name as a correction, if the row has the student's long number or national ID and the
// student isn't changing class. A match on a seat number is left to findDoubts, since classmates often have similar names.
func (c *listedClass) matchCorrections(openNames map[place]bool) {
	for _, e := range filter(c.rows, isOpen) {
		student := c.holders[e.numberKey()]
		if !c.isFree(student) || openNames[nameInSchool(student.Person)] {
			continue
		}
		near := normalize.CompareNames(e.Name, student.Name) >= normalize.OneTypo
		if near && e.sharesOwnNumber(student.Person) && !c.shiftedBefore(e) && !c.isSeatNumber(student) {
			c.pair(e, student, sure)
		}
	}
}

// isSeatNumber reports whether a student's long number is shared within the school, and so identifies a seat and not a child.
func (p *planner) isSeatNumber(student *Enrolled) bool {
	if p.index.byNumber == nil {
		p.index.prepareSearch()
	}
	return len(p.index.byNumber[schoolText{schoolID: student.SchoolID, text: student.numberKey()}]) > 1
}

// shiftedBefore reports whether any lower number has changed. If so, the row may have an absent student's number by chance.
func (c *listedClass) shiftedBefore(e *entry) bool {
	return slices.ContainsFunc(c.shifted, func(other *entry) bool { return compareNumbers(other.Person, e.Person) < 0 })
}

// findDoubts marks as doubtful each unmatched row that has an absent classmate's number, or a name close to theirs.
func (c *listedClass) findDoubts() {
	const mostPairs = 10_000
	rows, absent := filter(c.rows, isOpen), filter(c.students, c.isFree)
	if len(rows)*len(absent) > mostPairs {
		absent = nil
	}
	for _, e := range rows {
		least := normalize.SoundAlike
		if c.whole {
			least = normalize.Homophone
		}
		similar := filter(absent, func(s *Enrolled) bool {
			toldApart := e.toldApart(s.Person) || !c.whole && e.numbered() && s.numbered()
			return c.isFree(s) && !toldApart && normalize.CompareNames(e.Name, s.Name) >= least
		})
		if similar = preferring(similar, func(s *Enrolled) bool { return e.sameNumber(s.Person) }); len(similar) > 0 {
			c.pair(e, similar[0], doubtful)
		}
	}
	for _, e := range filter(rows, isOpen) {
		if student := c.holders[e.numberKey()]; c.isFree(student) {
			c.pair(e, student, doubtful)
		}
	}
}
