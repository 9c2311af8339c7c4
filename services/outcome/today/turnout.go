package today

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
)

const chartDays = 14

// Turnout counts the check-ins of the latest days. Disqualified students are in none of its figures.
type Turnout struct {
	Enrolled       int64
	First          civil.Day
	PerDay         []int64 // from First to today
	Delayed        bool    // the boards don't answer, so PerDay may lack days before SilentSince
	YesterdayByNow int64
	// SilentSince is the last day before today that wasn't excused, or else First.
	SilentSince civil.Day
	// Silent lists the schools, or a coordinator's classes, in which nobody has checked in on or after SilentSince.
	Silent      []Group
	SchoolsToGo int     // those with students, but no check-in today
	Classes     []Group // a teacher's own
}

// Group is a school, or a class of the actor's school.
type Group struct {
	SchoolID int64
	Name     string
	Enrolled int64
	Missing  []string // the names of a class's students who haven't checked in today
}

// Today counts today's check-ins.
func (t Turnout) Today() int64 { return t.PerDay[len(t.PerDay)-1] }

func (s *Service) turnout(ctx context.Context, v viewer) (*Turnout, error) {
	t := &Turnout{First: max(v.campaign.First, v.today()-chartDays+1)}
	t.PerDay = make([]int64, v.today()-t.First+1)
	t.SilentSince = max(t.First, v.today()-1)
	for t.SilentSince > t.First && v.campaign.Excuses(t.SilentSince) {
		t.SilentSince--
	}
	if v.inSchool() {
		return t, s.countClasses(ctx, v, t)
	}
	return t, s.countSchools(ctx, v, t)
}

// countClasses counts a teacher's or a coordinator's students from their own entries.
func (s *Service) countClasses(ctx context.Context, v viewer, t *Turnout) error {
	classes, err := s.ownClasses(ctx, v)
	if err != nil {
		return err
	}
	students, err := s.db.StudentsOfClasses(ctx, classes...)
	if err != nil {
		return fmt.Errorf("listing the students: %w", err)
	}
	var ids []int64
	members := map[string][]model.Student{}
	for _, student := range students {
		if !student.Disqualified {
			ids = append(ids, student.ID)
			members[student.Class] = append(members[student.Class], student)
		}
	}
	checkins, err := s.db.Checkins(ctx, ids, t.First, v.today())
	if err != nil {
		return fmt.Errorf("reading the check-ins: %w", err)
	}
	t.Enrolled = int64(len(ids))
	latest, today, thisHour := map[int64]civil.Day{}, v.today(), v.thisHourYesterday()
	for _, checkin := range checkins {
		latest[checkin.StudentID] = max(latest[checkin.StudentID], checkin.Day)
		if checkin.Granted() { // the child isn't missing, but hasn't checked in
			continue
		}
		t.PerDay[checkin.Day-t.First]++
		if checkin.Day == today-1 && checkin.MadeAt <= thisHour {
			t.YesterdayByNow++
		}
	}
	for _, class := range classes {
		group, heard := Group{SchoolID: class.SchoolID, Name: class.Label, Enrolled: int64(len(members[class.Label]))}, false
		for _, student := range members[class.Label] {
			heard = heard || latest[student.ID] >= t.SilentSince
			if latest[student.ID] != today {
				group.Missing = append(group.Missing, student.Name)
			}
		}
		if v.role == access.Teacher {
			t.Classes = append(t.Classes, group)
		} else if !heard && group.Enrolled > 0 {
			t.Silent = append(t.Silent, group)
		}
	}
	return nil
}

func (s *Service) ownClasses(ctx context.Context, v viewer) (model.Classes, error) {
	classes, err := s.db.Classes(ctx, v.scope.SchoolID)
	if err != nil {
		return nil, fmt.Errorf("listing the classes: %w", err)
	}
	return slices.DeleteFunc(classes, func(class model.Class) bool { return !v.scope.Holds(class.SchoolID, class.Label) }), nil
}
