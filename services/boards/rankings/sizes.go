package rankings

import (
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Every board, minimum size and recap gets its enrolments from this file. The directory knows from which day each group's students
// count, and a table reads that for the days of its own period.

// roll is who belongs to a group, by day.
type roll struct {
	students model.Intake // the children, by whom the rules of privacy go
	places   model.Intake // what boards divide by; under a lock, there may be more places than children, or fewer
}

func rollOf(class model.ClassSize) roll {
	return roll{students: class.Students(), places: class.Places()}
}

// joinedStudents returns the students of several classes together.
func joinedStudents(classes []classInfo) model.Intake {
	var all model.Intake
	for _, class := range classes {
		all = append(all, class.students...)
	}
	return model.IntakeOf(all...)
}

// share is a school's part of a division, or with division 0 the whole school.
type share struct {
	school   int64
	division int
}

// indexShares adds each school's classes up, with the places that a lock keeps. A school's locked figure stands for the whole school only.
func (d *directory) indexShares() {
	d.shares = map[share]roll{}
	for _, school := range d.schools {
		classes := make([][]classInfo, len(d.divisions)+1)
		for _, size := range d.classesOf[school.SchoolID] {
			class := d.classes[size.ID]
			classes[0] = append(classes[0], class)
			if class.division != 0 {
				classes[class.division] = append(classes[class.division], class)
			}
		}
		vacant := school.VacantInDivisions(d.classesOf[school.SchoolID], d.divisions)
		for division, members := range classes {
			students := joinedStudents(members)
			joined := roll{students: students, places: students.Plus(vacant.In(d.divisions, division))}
			if division == 0 && school.Locked != 0 {
				joined.places = school.LockedLate.Among(school.Locked)
				if len(members) == 0 { // all that is left of old results after a purge
					joined.students = joined.places
				}
			}
			d.shares[share{school: school.SchoolID, division: division}] = joined
		}
	}
}

// size is a group's enrolment in one period.
type size struct {
	students int64 // the children who were enrolled by the period's end
	enrolled int64 // the places at the period's end, by which an average divides
	due      int64 // the days on which those places could have had a check-in, by which participation divides
}

func (s size) plus(other size) size {
	return size{students: s.students + other.students, enrolled: s.enrolled + other.enrolled, due: s.due + other.due}
}

// reaches reports whether a group is large enough for a kind of board. A class needs that many children too, since its vacant
// places hide nobody.
func (s size) reaches(kind Kind, campaign *model.Campaign) bool {
	least := kind.Smallest(campaign)
	return s.enrolled >= least && (kind.Unit() != Class || s.students >= least)
}

// calendar is the days of a period that have begun by a cut-off.
type calendar struct {
	first, last civil.Day
	dueFrom     []int64 // for each day from first on, how many days from it to last aren't excused
}

func calendarOf(rules scoring.Rules, period scoring.Period, cutoff scoring.Cutoff) calendar {
	c := calendar{first: rules.First, last: cutoff.Current}
	if period.Span != scoring.Overall {
		c.first, c.last = max(c.first, period.First), min(c.last, period.Last())
	}
	c.dueFrom = make([]int64, max(0, c.last-c.first+1)+1)
	for day := c.last; day >= c.first; day-- {
		c.dueFrom[day-c.first] = c.dueFrom[day-c.first+1]
		if !rules.Excuses(day) {
			c.dueFrom[day-c.first]++
		}
	}
	return c
}

// daysDue counts the days that aren't excused.
func (c calendar) daysDue() int64 { return c.dueFrom[0] }

func (c calendar) sizeOf(group roll) size {
	s := size{students: group.students.By(c.last)}
	for _, step := range group.places {
		if step.From <= c.last {
			s.enrolled += step.Students
			s.due += step.Students * c.dueFrom[max(0, step.From-c.first)]
		}
	}
	return s
}

// classSize returns a class's size as the table counts it. Ended sums go by the class as it was at midnight: one that grew just as
// a child's row changed would reveal that child's class.
func (t *table) classSize(classID int64) size {
	class := t.directory.classes[classID]
	if t.midnight.IsZero() {
		return t.days.sizeOf(class.roll)
	}
	if held, found := t.held[classID]; found {
		places := held.Enrolled + held.Vacant
		return size{students: held.Enrolled, enrolled: places, due: places*t.days.daysDue() - held.NotDue}
	}
	return t.days.sizeOf(class.atMidnight)
}

// schoolSize returns the size of a school, or of its part of a division.
func (t *table) schoolSize(schoolID int64, division int) size {
	return t.days.sizeOf(t.directory.shares[share{school: schoolID, division: division}])
}

// studentsIn counts the children of an area who were enrolled by the period's end.
func (t *table) studentsIn(wanted area) int64 { return t.directory.studentsIn(wanted, t.days.last) }

func (d *directory) studentsIn(wanted area, by civil.Day) (students int64) {
	for in, intake := range d.enrolled {
		if wanted.holds(in) {
			students += intake.By(by)
		}
	}
	return students
}
