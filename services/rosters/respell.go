package rosters

import (
	"slices"

	"daka/services/problem"
	"daka/services/spelling"
	"daka/services/store"
)

// respell gives each school and class its stored spelling, or else the file's first.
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
		spelling.Class
	}
	newSchools, newClasses, refusals := map[string]string{}, map[newClass]string{}, map[place]*problem.Problem{}
	for _, at := range written {
		school, known := p.index.schools[spelling.Folded(at.school)]
		if !known {
			school.Name = firstSpelling(newSchools, spelling.Folded(at.school), at.school)
		}
		label, known := p.storedClass(school, at.class, members[at], reach)
		if !known {
			label = firstSpelling(newClasses, newClass{school.Name, spelling.ParseClass(at.class)}, at.class)
		}
		stored := place{school.Name, label}
		for _, row := range members[at] {
			row.School, row.Class = stored.school, stored.class
			if school.Closed != "" { // whose district says nothing of the school that remains
				row.district = ""
			}
		}
		refusals[stored] = reach.admit(stored)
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

func (p *planner) storedClass(school store.NamedSchool, label string, rows []*Row, reach Reach) (string, bool) {
	classes := p.index.classes[school.ID]
	class, found := school.FollowClass(classes, label)
	if own, isOwn := reach.ownClass(label); isOwn && (!found || !slices.Contains(reach.Classes, class.Label) && class.Label != label) {
		return own, true
	}
	if !found || school.Closed != "" || reach.Classes != nil {
		return class.Label, found
	}
	students := p.stored[place{school.Name, class.Label}]
	if _, current := classes.Find(label); !current {
		// A label that a class once had may now be another's. It still means that class if the children are its.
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
		names[spelling.Folded(student.Name)] = true
	}
	return len(those(rows, func(row *Row) bool { return names[spelling.Folded(row.Name)] }))
}

// District is a school whose district an import sets.
type District struct {
	School, Was, Now string
}

// planDistricts takes each school's district. Two for one name may be two schools, which must not become one.
func (p *planner) planDistricts(rows []Row) {
	first, varies := map[string]Row{}, map[string]bool{}
	var schools []string
	for _, row := range rows {
		switch earlier, seen := first[row.School]; {
		case row.district == "":
		case !seen:
			first[row.School], schools = row, append(schools, row.School)
		case !varies[row.School] && !spelling.Same(earlier.district, row.district):
			// In one school's own list, it is where each child lives.
			if varies[row.School] = true; row.schoolStated {
				p.fail(row, "roster_two_districts", "School", row.School, "Value", row.district, "Other", earlier.district)
			}
		}
	}
	for _, school := range schools {
		if was, now := p.index.schools[spelling.Folded(school)].District, first[school].district; !varies[school] && !spelling.Same(was, now) {
			p.Districts = append(p.Districts, District{school, was, now})
		}
	}
}
