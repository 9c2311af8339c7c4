package rosters

import (
	"slices"

	"daka/services/domain/normalize"
)

// match decides which stored student each row is. The passes run from the surest kind of match to the least sure, and each sees only
// the rows and students that are left.
func (p *planner) match() {
	byID := map[string]*Enrolled{}
	for _, student := range p.index.students {
		if student.NumberHash != "" {
			byID[student.NumberHash] = student
		}
	}
	p.matchIDs(byID, normalize.Alike, sure)
	p.matchLongNumbers()
	p.classes = p.listedClasses()
	classes := p.classes
	whole := map[place]bool{}
	for _, class := range filter(classes, func(c *listedClass) bool { return c.whole }) {
		class.matchNames()
		whole[class.rows[0].place()] = true
	}
	others := filter(classes, func(c *listedClass) bool { return !c.whole })
	p.matchMovedClasses(others)
	for _, class := range others {
		class.matchNames()
	}
	p.matchFormerDetails(whole)
	p.matchIDs(byID, normalize.Homophone, sure)
	openNames := p.openNames()
	for _, class := range classes {
		class.matchCorrections(openNames)
	}
	p.matchMoves()
	p.matchIDs(byID, normalize.Unlike, doubtful)
	for _, class := range classes {
		class.findDoubts()
	}
	for _, class := range classes {
		class.reportNamesakes()
	}
	p.questionMatches()
}

// questionMatches reviews the matches of all passes, and asks the user if a row has another long number or would undo a move.
func (p *planner) questionMatches() {
	for _, e := range p.entries {
		switch {
		case e.student == nil:
		case p.index.toldApart(e.Person, e.student):
			e.verdict = doubtful
		case e.verdict != proposed && e.verdict != likely || !p.movedFrom(e):
		case p.byTeacher: // an outdated teacher's list is likelier than a wrong move by the coordinator
			e.verdict = doubtful
		default:
			e.verdict = likely
		}
	}
}

func (p *planner) pair(e *entry, student *Enrolled, v verdict) {
	e.student, e.verdict = student, v
	p.taken[student] = true
}

func isOpen(e *entry) bool { return e.verdict == unmatched }

func (p *planner) isFree(student *Enrolled) bool { return student != nil && !p.taken[student] }

// matchIDs matches rows by national ID, if the names are at least as alike as least.
func (p *planner) matchIDs(byID map[string]*Enrolled, least normalize.Likeness, v verdict) {
	for _, e := range p.entries {
		if student := byID[e.NumberHash]; isOpen(e) && p.isFree(student) && normalize.CompareNames(e.Name, student.Name) >= least {
			p.pair(e, student, v)
		}
	}
}

// matchFormerDetails matches rows that have the details that a student had before staff corrected, moved or merged the record.
func (p *planner) matchFormerDetails(whole map[place]bool) {
	type key struct {
		schoolID int64
		class    normalize.Class
		name     string
	}
	keyOf := func(school, class, name string) key {
		return key{schoolID: p.index.schools[normalize.Folded(school)].ID, class: normalize.ParseClass(class), name: normalize.Folded(name)}
	}
	known, names := map[key][]Enrolled{}, map[string]bool{}
	students := map[int64]*Enrolled{}
	for _, student := range p.index.students {
		for _, former := range p.index.former[student.ID] {
			for _, at := range slices.Compact([]place{former.place(), student.place()}) {
				k := keyOf(at.school, at.class, former.Name)
				known[k] = append(known[k], Enrolled{ID: student.ID, Person: former})
				names[k.name] = true
			}
			students[student.ID] = student
		}
	}
	for _, e := range p.entries {
		if !isOpen(e) || !names[normalize.Folded(e.Name)] {
			continue
		}
		for _, was := range known[keyOf(e.School, e.Class, e.Name)] {
			student := students[was.ID]
			asItWas := e.sameNumber(was.Person) || e.Number+was.Number == ""
			// Where only the name was corrected, the old name matches whatever the number.
			renamed := e.place() == student.place() && !normalize.Same(was.Name, student.Name) && e.NumberHash == ""
			if p.isFree(student) && (asItWas || renamed) {
				p.pair(e, student, byHand)
				if !asItWas && !whole[e.place()] && e.Number != "" && !e.sameNumber(student.Person) {
					e.verdict = doubtful // it may be a newcomer
				}
				break
			}
			if asItWas {
				e.verdict = duplicate
			}
		}
	}
}

// openNames returns the names of the unmatched rows, keyed by nameInSchool. A student with such a name may be changing class.
func (p *planner) openNames() map[place]bool {
	names := map[place]bool{}
	for _, e := range filter(p.entries, isOpen) {
		names[nameInSchool(e.Person)] = true
	}
	return names
}

func nameInSchool(p Person) place { return place{school: p.School, class: normalize.Folded(p.Name)} }
