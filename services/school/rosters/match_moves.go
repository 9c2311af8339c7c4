package rosters

import (
	"fmt"

	"daka/services/domain/normalize"
)

// matchMoves proposes moves, by matching the remaining rows with absent students of the same name: first by long number, then within
// the class however it is spelt, then within the school, and then in any school of the file.
func (p *planner) matchMoves() {
	type key struct{ name, first, second string }
	listed, labels := map[string]bool{}, map[string]string{}
	for _, e := range p.entries {
		listed[e.School] = true
	}
	spelt := func(class string) string {
		if labels[class] == "" {
			labels[class] = fmt.Sprint(normalize.ParseClass(class))
		}
		return labels[class]
	}
	for _, pass := range []struct {
		verdict verdict
		key     func(s Person, name string) (key, bool)
	}{
		{likely, func(s Person, name string) (key, bool) {
			return key{name: name, first: s.longNumber()}, s.longNumber() != ""
		}},
		{proposed, func(s Person, name string) (key, bool) {
			return key{name: name, first: s.School, second: spelt(s.Class)}, true
		}},
		{proposed, func(s Person, name string) (key, bool) { return key{name: name, first: s.School}, true }},
		{proposed, func(s Person, name string) (key, bool) {
			return key{name: name}, listed[s.School]
		}},
	} {
		rows := filter(p.entries, isOpen)
		if len(rows) == 0 {
			break
		}
		absent := map[key][]*Enrolled{}
		for _, student := range filter(p.index.students, p.isFree) {
			if k, counts := pass.key(student.Person, normalize.Folded(student.Name)); counts {
				absent[k] = append(absent[k], student)
			}
		}
		for _, e := range rows {
			k, counts := pass.key(e.Person, normalize.Folded(e.Name))
			if !counts || len(absent[k]) == 0 || e.NumberHash != "" && absent[k][0].NumberHash != "" {
				continue
			}
			student := absent[k][0]
			p.pair(e, student, pass.verdict)
			absent[k] = absent[k][1:]
			if e.School == student.School && e.Class != student.Class && spelt(e.Class) == spelt(student.Class) {
				e.verdict = sure // from one spelling of a class to another
			}
		}
	}
}

// matchLongNumbers proposes a move for a row whose name and long number belong to a student in another class of the school. It runs
// before names are matched within the class, where a namesake may be leaving.
func (p *planner) matchLongNumbers() {
	keyOf := func(s Person) identity {
		return identity{seat: seat{place: place{school: s.School}, number: s.longNumber()}, name: normalize.Folded(s.Name)}
	}
	students, settled := map[identity]*Enrolled{}, map[identity]bool{}
	for _, student := range p.index.students {
		if key := keyOf(student.Person); key.number != "" {
			settled[key] = students[key] != nil // two students share the key, so it identifies neither
			students[key] = student
		}
	}
	for _, e := range p.entries {
		if student := students[keyOf(e.Person)]; student != nil && student.Class == e.Class {
			settled[keyOf(e.Person)] = true
		}
	}
	for _, e := range p.entries {
		student := students[keyOf(e.Person)]
		if isOpen(e) && p.isFree(student) && !settled[keyOf(e.Person)] && len(p.index.former[student.ID]) == 0 {
			p.proposeLikely(e, student)
		}
	}
}

// proposeLikely proposes a likely move. A move between two spellings of one class needs no confirmation.
func (p *planner) proposeLikely(e *entry, student *Enrolled) {
	p.pair(e, student, likely)
	if normalize.ParseClass(e.Class) == normalize.ParseClass(student.Class) {
		e.verdict = sure
	}
}

// matchMovedClasses finds each class of the file whose rows are mostly the students of another stored class, as after a class was
// renamed or moved up a year.
func (p *planner) matchMovedClasses(classes []*listedClass) {
	const commonestName = 50
	absent := map[place][]*Enrolled{}
	for _, student := range p.index.students {
		if len(classes) > 0 && p.isFree(student) && len(p.index.former[student.ID]) == 0 {
			absent[nameInSchool(student.Person)] = append(absent[nameInSchool(student.Person)], student)
		}
	}
	for _, class := range classes {
		rows := filter(class.rows, isOpen)
		counts := map[string]int{} // namesakes by stored class
		source := ""               // the stored class with the most
		namesakes := func(e *entry) []*Enrolled {
			found := absent[nameInSchool(e.Person)]
			return filter(found[:min(len(found), commonestName)], func(s *Enrolled) bool {
				return p.isFree(s) && s.Class != e.Class && (e.NumberHash == "" || s.NumberHash == "")
			})
		}
		for _, e := range rows {
			for _, student := range namesakes(e) {
				counts[student.Class]++
				if counts[student.Class] > counts[source] {
					source = student.Class
				}
			}
		}
		if counts[source] < 2 || 2*counts[source] <= len(p.stored[place{school: class.rows[0].School, class: source}]) {
			continue
		}
		for _, e := range rows {
			there := filter(namesakes(e), func(s *Enrolled) bool { return s.Class == source })
			if there = preferring(there, func(s *Enrolled) bool { return e.sameNumber(s.Person) }); len(there) == 1 {
				p.proposeLikely(e, there[0])
			}
		}
	}
}
