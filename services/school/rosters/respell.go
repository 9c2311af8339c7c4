package rosters

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/problem"
)

// respell gives each row's school and class the stored spelling, or else the file's first spelling. It drops and reports the rows that
// are outside the reach.
func (p *planner) respell(rows []Row, reach Reach) []Row {
	var written []place
	members := map[place][]*Row{}
	for i := range rows {
		at := rows[i].place()
		if members[at] == nil {
			written = append(written, at)
		}
		members[at] = append(members[at], &rows[i])
	}
	type newClass struct {
		school string
		normalize.Class
	}
	newSchools, newClasses, refusals := map[string]string{}, map[newClass]string{}, map[place]*problem.Problem{}
	for _, at := range written {
		school, known := p.index.schools[normalize.Folded(at.school)]
		if !known {
			school.Name = firstSpelling(newSchools, normalize.Folded(at.school), at.school)
		}
		label, known := p.storedClass(school, at.class, members[at], reach)
		if !known {
			label = firstSpelling(newClasses, newClass{school: school.Name, Class: normalize.ParseClass(at.class)}, at.class)
		}
		stored := place{school: school.Name, class: label}
		for _, row := range members[at] {
			row.School, row.Class = stored.school, stored.class
			if school.Closed != "" { // a merged school's district doesn't apply to the school that absorbed it
				row.district = ""
			}
		}
		refusals[stored] = reach.refuseOutside(stored)
	}
	return slices.DeleteFunc(rows, func(row Row) bool {
		refusal := refusals[row.place()]
		if refusal != nil {
			p.Problems.Add(refusal.At(row.Sheet, row.Line))
		}
		return refusal != nil
	})
}

func firstSpelling[Key comparable](spellings map[Key]string, key Key, text string) string {
	if _, known := spellings[key]; !known {
		spellings[key] = text
	}
	return spellings[key]
}

// storedClass returns the label of the stored class that a file's label means, and whether there is one.
func (p *planner) storedClass(school model.NamedSchool, label string, rows []*Row, reach Reach) (string, bool) {
	classes := p.index.classes[school.ID]
	class, found := school.FollowClass(classes, label)
	if own, isOwn := reach.ownClass(label); isOwn && (!found || !slices.Contains(reach.Classes, class.Label) && class.Label != label) {
		return own, true
	}
	if !found || school.Closed != "" || reach.Classes != nil {
		return class.Label, found
	}
	students := p.stored[place{school: school.Name, class: class.Label}]
	if _, current := classes.Find(label); !current {
		// A class's former label may now mean a new class. It means the old class if at least half the rows are that class's students.
		return class.Label, 2*countKnown(rows, students) >= len(rows)
	}
	// In a school of nine grades, 301 may be 初三1班. A whole list of strangers is therefore not 三(1)班.
	const fewestStrangers = 3
	if class.IsAbridgedBy(label) && min(len(rows), len(students)) >= fewestStrangers && covers(len(rows), len(students)) {
		return class.Label, 4*countKnown(rows, students) >= len(students)
	}
	return class.Label, true
}

// countKnown counts the rows that have one of the students' names.
func countKnown(rows []*Row, students []*Enrolled) int {
	names := map[string]bool{}
	for _, student := range students {
		names[normalize.Folded(student.Name)] = true
	}
	return len(filter(rows, func(row *Row) bool { return names[normalize.Folded(row.Name)] }))
}
