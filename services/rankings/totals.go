package rankings

import (
	"cmp"
	"context"

	"daka/services/store"
)

// Totals counts a campaign up to its cut-off.
type Totals struct {
	Participants int64
	Schools      int64
	Checkins     int64
}

// Totals returns the campaign's totals.
func (v View) Totals(ctx context.Context) (Totals, error) {
	t, err := v.table(ctx, checkinsSlot)
	if err != nil {
		return Totals{}, err
	}
	students := t.ranking(Query{Kind: Students}).ladder
	return Totals{students.Total(), t.ranking(Query{Kind: Schools}).ladder.Total(), students.Sum()}, nil
}

// CheckedIn returns how many students checked in on at least so many days.
func (v View) CheckedIn(ctx context.Context, days int) (int64, error) {
	t, err := v.table(ctx, checkinsSlot)
	if err != nil {
		return 0, err
	}
	return t.ranking(Query{Kind: Students}).ladder.AtLeast(int64(days)), nil
}

// Turnout is how much a school or a class took part.
type Turnout struct {
	ID, SchoolID           int64
	School, Class          string
	Participants, Checkins int64
}

// Turnouts lists the schools or the classes of which anyone checked in.
func (v View) Turnouts(ctx context.Context, kind Kind) ([]Turnout, error) {
	participants, participantsErr := v.table(ctx, participantsSlot)
	checkins, err := v.table(ctx, checkinsSlot)
	if err := cmp.Or(participantsErr, err); err != nil {
		return nil, err
	}
	var turnouts []Turnout
	query := Query{Kind: kind}
	for _, group := range checkins.directory.entrants(query) {
		turnout := Turnout{
			ID: group.ID, SchoolID: group.school.SchoolID, School: group.school.School,
			Participants: participants.sumsOf(query)[group.ID].Credits, Checkins: checkins.sumsOf(query)[group.ID].Credits,
		}
		if kind.Unit() == Class {
			turnout.Class = group.name
		}
		if turnout.Participants > 0 {
			turnouts = append(turnouts, turnout)
		}
	}
	return turnouts, nil
}

// Effort is a group's check-ins up to the cut-off, and how many it has to make them.
type Effort struct {
	Checkins, Enrolled int64
}

// Efforts returns those of a class, its school and the city. A class or a school that isn't known has none.
func (v View) Efforts(ctx context.Context, of store.ClassOfSchool) (class, school, city Effort, err error) {
	t, err := v.table(ctx, checkinsSlot)
	if err != nil {
		return class, school, city, err
	}
	d := t.directory
	if size := d.schoolByID[of.SchoolID]; size != nil {
		school = Effort{t.sumsOf(Query{Kind: Schools})[of.SchoolID].Credits, size.Roster}
	}
	if size := d.classOf(store.Student{SchoolID: of.SchoolID, Class: of.Label}); size.ID != 0 && !d.partial {
		class = Effort{t.sumsOf(Query{Kind: Classes})[size.ID].Credits, size.Enrolled}
	}
	return class, school, Effort{t.ranking(Query{Kind: Students}).ladder.Sum(), d.students}, nil
}
