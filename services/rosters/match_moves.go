package rosters

import (
	"fmt"

	"daka/services/spelling"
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
			labels[class] = fmt.Sprint(spelling.ParseClass(class))
		}
		return labels[class]
	}
	for _, pass := range []struct {
		verdict verdict
		key     func(s Person, name string) (key, bool)
	}{
		{likely, func(s Person, name string) (key, bool) { return key{name, s.longNumber(), ""}, s.longNumber() != "" }},
		{proposed, func(s Person, name string) (key, bool) { return key{name, s.School, spelt(s.Class)}, true }},
		{proposed, func(s Person, name string) (key, bool) { return key{name, s.School, ""}, true }},
		{proposed, func(s Person, name string) (key, bool) { return key{name, "", ""}, listed[s.School] }},
	} {
		rows := those(p.entries, isOpen)
		if len(rows) == 0 {
			break
		}
		absent := map[key][]*Enrolled{}
		for _, student := range those(p.index.students, p.isFree) {
			if k, counts := pass.key(student.Person, spelling.Folded(student.Name)); counts {
				absent[k] = append(absent[k], student)
			}
		}
		for _, e := range rows {
			k, counts := pass.key(e.Person, spelling.Folded(e.Name))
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
	p.favourWholeClasses()
}

// favourWholeClasses ticks the moves that take most of a class to one place, as when it gets another label.
func (p *planner) favourWholeClasses() {
	type route struct{ from, to place }
	moves := those(p.entries, func(e *entry) bool { return e.verdict == proposed && e.School == e.student.School })
	counts := map[route]int{}
	for _, e := range moves {
		counts[route{e.student.place(), e.place()}]++
	}
	for _, e := range moves {
		if count := counts[route{e.student.place(), e.place()}]; count >= 2 && 2*count > len(p.stored[e.student.place()]) {
			e.verdict = likely
		}
	}
}
