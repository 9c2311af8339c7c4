package model

import (
	"maps"
	"slices"
)

// ByGrade is a school's students or places, by grade.
type ByGrade map[int]Intake

// Add adds another's students or places.
func (g ByGrade) Add(other ByGrade) {
	for grade, intake := range other {
		g[grade] = g[grade].Plus(intake)
	}
}

// In adds up the grades of one division.
func (g ByGrade) In(divisions Divisions, division int) (sum Intake) {
	for grade, intake := range g {
		if divisions.Of(grade) == division {
			sum = sum.Plus(intake)
		}
	}
	return sum
}

func (g ByGrade) total() Intake { return g.In(nil, 0) }

// GradesOf adds classes up by grade.
func GradesOf(classes []ClassSize, size func(ClassSize) Intake) ByGrade {
	grades := ByGrade{}
	for _, class := range classes {
		grades[class.Grade] = grades[class.Grade].Plus(size(class))
	}
	return grades
}

// VacantInDivisions returns by how much a lock holds each of the school's divisions above its roster, given the school's classes.
// A student who changes class within a division leaves none of its places vacant.
func (e SchoolSize) VacantInDivisions(classes []ClassSize, divisions Divisions) ByGrade {
	if e.Locked == 0 {
		return nil
	}
	roster, kept := GradesOf(classes, ClassSize.Students), e.KeptByGrade
	if kept == nil {
		kept = GradesOf(classes, ClassSize.Places)
	}
	vacant := ByGrade{}
	for _, grade := range slices.Sorted(maps.Keys(kept)) {
		short, division := kept[grade].Beyond(roster[grade]), divisions.Of(grade)
		if len(short) == 0 {
			continue
		}
		left := kept.In(divisions, division).Beyond(roster.In(divisions, division)).Minus(vacant.In(divisions, division))
		vacant[grade] = short.AtMost(left)
	}
	return vacant
}

// Places returns what the school's divisions divide by: their rosters and their vacant places.
func (e SchoolSize) Places(classes []ClassSize, divisions Divisions) ByGrade {
	places := GradesOf(classes, ClassSize.Students)
	places.Add(e.VacantInDivisions(classes, divisions))
	return places
}

// Vacancies returns the places that the lock keeps for students who have left the school. A place that a division keeps for a
// student who is elsewhere in the school is none.
func (e SchoolSize) Vacancies(classes []ClassSize, divisions Divisions) ByGrade {
	unfilled := e.LockedLate.Among(e.Locked).Beyond(GradesOf(classes, ClassSize.Students).total())
	vacant := e.VacantInDivisions(classes, divisions)
	for _, grade := range slices.Sorted(maps.Keys(vacant)) {
		vacant[grade] = vacant[grade].AtMost(unfilled)
		unfilled = unfilled.Minus(vacant[grade])
	}
	return vacant
}

// Regraded returns Places after a class has taken its students and its vacant places to another grade. That grade gains no more
// than the locked figure has room for, since it may already keep places for these students.
func (e SchoolSize) Regraded(classes []ClassSize, divisions Divisions, class ClassSize, grade int) ByGrade {
	places := e.Places(classes, divisions)
	carried := class.Students().Plus(class.Vacant().AtMost(e.VacantInDivisions(classes, divisions)[class.Grade]))
	room := e.LockedLate.Among(e.Locked).Beyond(places.total().Minus(carried))
	if division := divisions.Of(grade); division == divisions.Of(class.Grade) && division != 0 {
		room = carried
	}
	places[class.Grade] = places[class.Grade].Minus(carried)
	places[grade] = places[grade].Plus(carried.AtMost(room))
	return places
}
