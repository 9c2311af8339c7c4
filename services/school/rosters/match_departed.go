package rosters

import (
	"context"
	"slices"

	"daka/services/domain/normalize"
	"daka/services/storage/store"
)

// departure is a student whom staff moved out of the importer's reach, as an old list would name them.
type departure struct {
	studentID int64
	Person
}

// loadDepartures reads the students who were once in the reach's school, and are now outside the reach.
func (r Reach) loadDepartures(ctx context.Context, db store.Queries, index *Index) error {
	if r.scope.SchoolID == 0 {
		return nil
	}
	students, err := db.FormerStudents(ctx, r.scope)
	if err != nil {
		return err
	}
	for _, student := range students {
		if r.scope.Holds(student.SchoolID, student.Class) {
			continue
		}
		was := formerPerson(student.Was)
		if class, found := index.schools[normalize.Folded(was.School)].FollowClass(index.classes[r.scope.SchoolID], was.Class); found {
			was.Class = class.Label
		}
		was.School = r.School
		renamed := was
		renamed.Name = student.Name
		index.departures = append(index.departures,
			departure{studentID: student.Was.StudentID, Person: was},
			departure{studentID: student.Was.StudentID, Person: renamed})
	}
	return nil
}

// matchDepartures finds the rows of children who have moved out of the reach, so that an old list doesn't add them again.
// A namesake who is still in the class keeps a row.
func (p *planner) matchDepartures() {
	type group struct {
		namesakes
		departures []departure
	}
	var groups []*group
	byName := map[identity]*group{}
	for _, d := range p.index.departures {
		if byName[d.nameInClass()] == nil {
			byName[d.nameInClass()] = &group{}
			groups = append(groups, byName[d.nameInClass()])
		}
		byName[d.nameInClass()].departures = append(byName[d.nameInClass()].departures, d)
	}
	if len(groups) == 0 {
		return
	}
	for _, e := range p.entries {
		if g := byName[e.nameInClass()]; g != nil {
			g.rows = append(g.rows, e)
		}
	}
	for _, student := range p.index.students {
		if g := byName[student.nameInClass()]; g != nil {
			g.students = append(g.students, student)
		}
	}
	for _, g := range groups {
		markDeparted(g.namesakes, g.departures)
	}
}

// markDeparted marks one surplus row of a name for each departed student, preferring the row with that student's number.
func markDeparted(group namesakes, departures []departure) {
	holders, found := holdersOf(group.students), map[int64]bool{}
	for _, byNumber := range []bool{true, false} {
		for _, e := range filter(group.rows, isOpen) {
			at := slices.IndexFunc(departures, func(d departure) bool {
				return !found[d.studentID] && !e.toldApart(d.Person) && (!byNumber || e.sameNumber(d.Person))
			})
			if at >= 0 && !e.takenIn && holders[e.numberKey()] == nil && len(found) < len(group.rows)-len(group.students) {
				e.verdict = departed
				found[departures[at].studentID] = true
			}
		}
	}
}

// movedFrom reports whether an import moved a row's student out of the row's class.
func (p *planner) movedFrom(e *entry) bool {
	return e.place() != e.student.place() && slices.ContainsFunc(p.index.movedFrom[e.student.ID], func(was Person) bool {
		return was.School == e.School && normalize.ParseClass(was.Class) == normalize.ParseClass(e.Class)
	})
}
