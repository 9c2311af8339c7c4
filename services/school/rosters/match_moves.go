package rosters

import (
	"fmt"

	"daka/services/domain/normalize"
)

// matchMoves looks for the unmatched rows among the students whom the file leaves out, the likeliest first.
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
			return key{name: name, first: s.longNumber(), second: ""}, s.longNumber() != ""
		}},
		{proposed, func(s Person, name string) (key, bool) {
			return key{name: name, first: s.School, second: spelt(s.Class)}, true
		}},
		{proposed, func(s Person, name string) (key, bool) { return key{name: name, first: s.School, second: ""}, true }},
		{proposed, func(s Person, name string) (key, bool) {
			return key{name: name, first: "", second: ""}, listed[s.School]
		}},
	} {
		rows := those(p.entries, isOpen)
		if len(rows) == 0 {
			break
		}
		absent := map[key][]*Enrolled{}
		for _, student := range those(p.index.students, p.isFree) {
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

// matchLongNumbers proposes a row for the student of another class of its school who has both its name and its long number.
// It comes before names are matched within the class, where a namesake may be leaving.
func (p *planner) matchLongNumbers() {
	keyOf := func(s Person) identity {
		return identity{seat: seat{place: place{school: s.School}, number: s.longNumber()}, name: normalize.Folded(s.Name)}
	}
	students, settled := map[identity]*Enrolled{}, map[identity]bool{}
	for _, student := range p.index.students {
		if key := keyOf(student.Person); key.number != "" {
			students[key], settled[key] = student, students[key] != nil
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

// proposeLikely takes a move from one spelling of a class to another for certain.
func (p *planner) proposeLikely(e *entry, student *Enrolled) {
	if p.pair(e, student, likely); normalize.ParseClass(e.Class) == normalize.ParseClass(student.Class) {
		e.verdict = sure
	}
}

// matchMovedClasses finds each class of the file that is mostly another stored class, as after a new label or a new year.
func (p *planner) matchMovedClasses(classes []*listedClass) {
	const commonestName = 50
	absent := map[place][]*Enrolled{}
	for _, student := range p.index.students {
		if len(classes) > 0 && p.isFree(student) && len(p.index.former[student.ID]) == 0 {
			absent[nameInSchool(student.Person)] = append(absent[nameInSchool(student.Person)], student)
		}
	}
	for _, class := range classes {
		rows, counts, source := those(class.rows, isOpen), map[string]int{}, ""
		namesakes := func(e *entry) []*Enrolled {
			found := absent[nameInSchool(e.Person)]
			return those(found[:min(len(found), commonestName)], func(s *Enrolled) bool {
				return p.isFree(s) && s.Class != e.Class && (e.NumberHash == "" || s.NumberHash == "")
			})
		}
		for _, e := range rows {
			for _, student := range namesakes(e) {
				if counts[student.Class]++; counts[student.Class] > counts[source] {
					source = student.Class
				}
			}
		}
		if counts[source] < 2 || 2*counts[source] <= len(p.stored[place{school: class.rows[0].School, class: source}]) {
			continue
		}
		for _, e := range rows {
			there := those(namesakes(e), func(s *Enrolled) bool { return s.Class == source })
			if there = preferring(there, func(s *Enrolled) bool { return e.sameNumber(s.Person) }); len(there) == 1 {
				p.proposeLikely(e, there[0])
			}
		}
	}
}
