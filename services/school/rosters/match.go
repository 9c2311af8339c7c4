package rosters

import (
	"slices"

	"daka/services/domain/normalize"
)

// match says which student each row is. Each pass takes the rows that it can, so a surer kind of match always wins.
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
	for _, class := range those(classes, func(c *listedClass) bool { return c.whole }) {
		class.matchNames()
		whole[class.rows[0].place()] = true
	}
	others := those(classes, func(c *listedClass) bool { return !c.whole })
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

// questionMatches asks, whichever pass made a match, if the row has another long number or would undo a move.
func (p *planner) questionMatches() {
	for _, e := range p.entries {
		switch {
		case e.student == nil:
		case p.index.toldApart(e.Person, e.student):
			e.verdict = doubtful
		case e.verdict != proposed && e.verdict != likely || !p.movedFrom(e):
		case p.byTeacher: // whose list is likelier to be old than the coordinator's move to be wrong
			e.verdict = doubtful
		default:
			e.verdict = likely
		}
	}
}

func (p *planner) pair(e *entry, student *Enrolled, v verdict) {
	e.student, e.verdict, p.taken[student] = student, v, true
}

func isOpen(e *entry) bool { return e.verdict == unmatched }

func (p *planner) isFree(student *Enrolled) bool { return student != nil && !p.taken[student] }

func (p *planner) matchIDs(byID map[string]*Enrolled, least normalize.Likeness, v verdict) {
	for _, e := range p.entries {
		if student := byID[e.NumberHash]; isOpen(e) && p.isFree(student) && normalize.CompareNames(e.Name, student.Name) >= least {
			p.pair(e, student, v)
		}
	}
}

// matchFormerDetails knows a row that says what a record said before staff corrected, moved or merged it.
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
				known[k], names[k.name] = append(known[k], Enrolled{ID: student.ID, Person: former}), true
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
			// Where only the name was corrected, the old one finds the child at any number.
			renamed := e.place() == student.place() && !normalize.Same(was.Name, student.Name) && e.NumberHash == ""
			if p.isFree(student) && (asItWas || renamed) {
				if p.pair(e, student, byHand); !asItWas && !whole[e.place()] && e.Number != "" && !e.sameNumber(student.Person) {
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

// openNames says which names of a school's rows are still to be matched, as a child who changes class leaves theirs.
func (p *planner) openNames() map[place]bool {
	names := map[place]bool{}
	for _, e := range those(p.entries, isOpen) {
		names[nameInSchool(e.Person)] = true
	}
	return names
}

func nameInSchool(p Person) place { return place{school: p.School, class: normalize.Folded(p.Name)} }
