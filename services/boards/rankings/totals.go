package rankings

import (
	"context"

	"daka/services/domain/model"
	"daka/services/platform/civil"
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
	students := t.ranking(Query{Kind: Students}).histogram
	return Totals{Participants: students.Total(), Schools: t.ranking(Query{Kind: Schools}).histogram.Total(), Checkins: students.Sum()}, nil
}

// CheckedIn returns how many students checked in on at least the given number of days.
func (v View) CheckedIn(ctx context.Context, days int) (int64, error) {
	t, err := v.table(ctx, checkinsSlot)
	if err != nil {
		return 0, err
	}
	return t.ranking(Query{Kind: Students}).histogram.AtLeast(int64(days)), nil
}

// Turnout is how much a school or a class took part.
type Turnout struct {
	ID, SchoolID           int64
	School, Class          string
	Participants, Checkins int64
}

// Turnouts lists the schools or classes in which anyone checked in.
func (v View) Turnouts(ctx context.Context, kind Kind) ([]Turnout, error) {
	participants, err := v.table(ctx, participantsSlot)
	if err != nil {
		return nil, err
	}
	checkins, err := v.table(ctx, checkinsSlot)
	if err != nil {
		return nil, err
	}
	var turnouts []Turnout
	query := Query{Kind: kind}
	for _, group := range checkins.entrants(query) {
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

// GroupProgress is a group's check-ins up to the cut-off, and its enrolment with the places that a lock keeps.
type GroupProgress struct {
	Checkins, Enrolled int64
}

// GroupProgress returns the progress of a class, its school and the city. It is zero for an unknown class or school.
func (v View) GroupProgress(ctx context.Context, of model.ClassOfSchool) (class, school, city GroupProgress, err error) {
	t, err := v.table(ctx, checkinsSlot)
	if err != nil {
		return class, school, city, err
	}
	d, last := t.directory, v.campaign.Last
	if d.schoolByID[of.SchoolID] != nil {
		enrolled := d.shares[share{school: of.SchoolID}].students.By(last) + d.vacant[of.SchoolID].By(last)
		school = GroupProgress{Checkins: t.sumsOf(Query{Kind: Schools})[of.SchoolID].Credits, Enrolled: enrolled}
	}
	if size := d.classOf(model.Student{SchoolID: of.SchoolID, Class: of.Label}); size.ID != 0 && !d.partial {
		class = GroupProgress{Checkins: t.sumsOf(Query{Kind: Classes})[size.ID].Credits, Enrolled: d.classes[size.ID].places.By(last)}
	}
	places := d.studentsIn(area{}, last) + d.vacant[0].By(last)
	city = GroupProgress{Checkins: t.ranking(Query{Kind: Students}).histogram.Sum(), Enrolled: places}
	return class, school, city, nil
}

// EnrolledBy counts the city's students who were enrolled by the end of a day, and the places that a lock keeps.
func (v View) EnrolledBy(ctx context.Context, day civil.Day) (int64, error) {
	d, err := v.directory(ctx)
	if err != nil {
		return 0, err
	}
	return d.studentsIn(area{}, day) + d.vacant[0].By(day), nil
}
