// Package classes is what staff do with a school's classes: see who has checked in today (classes.go) and on earlier days (days.go),
// record check-ins (record.go), add and correct students (students.go), print sign-in slips (slips.go), and rename or merge classes
// (edit.go, merge.go).
package classes

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/school/records"
	"daka/services/storage/store"
)

// Service shows and edits classes and their students.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Editor  *campaigns.Editor
	Records *records.Service
	Now     func() time.Time
}

// Child is a student as their teacher sees them today.
type Child struct {
	model.Student
	Source model.EntrySource // of today's check-in; 0 without one
}

// Class is the state of one class today. Each child is in exactly one of its lists.
type Class struct {
	Name          string
	Done          []Child
	NotYet        []Child
	NeverSignedIn []Child
	Disqualified  []Child
}

// Waiting counts the children who could still check in today.
func (c Class) Waiting() int { return len(c.NotYet) + len(c.NeverSignedIn) }

// Unconsented reports whether any child who could still check in lacks a guardian's consent on the site.
func (c Class) Unconsented() bool {
	return slices.ContainsFunc(slices.Concat(c.NotYet, c.NeverSignedIn), func(child Child) bool { return !child.Consented() })
}

// Size counts the children who aren't disqualified.
func (c Class) Size() int { return len(c.Done) + c.Waiting() }

func (c *Class) add(child Child) {
	switch {
	case child.Disqualified:
		c.Disqualified = append(c.Disqualified, child)
	case child.Source != 0:
		c.Done = append(c.Done, child)
	case child.SignedInAt == 0:
		c.NeverSignedIn = append(c.NeverSignedIn, child)
	default:
		c.NotYet = append(c.NotYet, child)
	}
}

// Today is the state today of one or more classes of a school.
type Today struct {
	School  model.School
	Day     civil.Day
	Classes []Class
}

// AnyJoined reports whether any of the classes' students came by a join link.
func (t Today) AnyJoined() bool {
	return slices.ContainsFunc(t.Classes, func(c Class) bool {
		children := slices.Concat(c.Done, c.NotYet, c.NeverSignedIn, c.Disqualified)
		return slices.ContainsFunc(children, func(child Child) bool { return child.JoinedAt != 0 })
	})
}

// Schools lists the schools whose name or district matches search, for an administrator to choose from.
func (s *Service) Schools(
	ctx context.Context, actor access.Actor, campaignID int64, search string, page int,
) (model.Paged[model.School], error) {
	if err := actor.RequireAdministrator(); err != nil {
		return model.Paged[model.School]{}, err
	}
	schools, err := s.DB.Schools(ctx, campaignID)
	if err != nil {
		return model.Paged[model.School]{}, err
	}
	schools = enrolment.SchoolsMatching(schools, search)
	normalize.Sort(schools, func(school model.School) string { return school.Name })
	return model.PageOf(schools, page), nil
}

// TodayInSchool returns the classes of a school that the actor may see.
func (s *Service) TodayInSchool(ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64) (Today, error) {
	school, students, err := s.inScope(ctx, actor, campaign.ID, schoolID)
	if err != nil {
		return Today{}, err
	}
	_, scope := actor.RoleIn(campaign.ID)
	return s.today(ctx, campaign, school, students, scope.Classes)
}

// TodayInClass returns one class, which may have no students yet.
func (s *Service) TodayInClass(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, class string,
) (Today, error) {
	school, students, err := s.inClass(ctx, actor, campaign.ID, schoolID, &class)
	if err != nil {
		return Today{}, err
	}
	return s.today(ctx, campaign, school, students, []string{class})
}

// today sorts students into classes. The classes named in evenIfEmpty are listed even if they have no students.
func (s *Service) today(
	ctx context.Context, campaign *model.Campaign, school model.School, students []model.Student, evenIfEmpty []string,
) (Today, error) {
	today := Today{School: school, Day: campaign.Today(s.Now())}
	sources, err := s.checkinSources(ctx, students, today.Day)
	if err != nil {
		return Today{}, fmt.Errorf("reading today's check-ins: %w", err)
	}
	members := byClass(students)
	names, err := s.classNames(ctx, school.ID, members, evenIfEmpty...)
	if err != nil {
		return Today{}, fmt.Errorf("listing the classes: %w", err)
	}
	for _, name := range names {
		class := Class{Name: name}
		for _, student := range members[name] {
			class.add(Child{Student: student, Source: sources[student.ID]})
		}
		today.Classes = append(today.Classes, class)
	}
	return today, nil
}

// checkinSources returns, by student ID, the source of each student's first check-in on day that isn't voided.
func (s *Service) checkinSources(ctx context.Context, students []model.Student, day civil.Day) (map[int64]model.EntrySource, error) {
	ids := make([]int64, len(students))
	for i, student := range students {
		ids[i] = student.ID
	}
	entries, err := s.DB.EntriesBetween(ctx, ids, day, day)
	if err != nil {
		return nil, err
	}
	days := model.EntriesByStudent(entries)
	sources := map[int64]model.EntrySource{}
	for _, entry := range slices.Backward(entries) {
		if entry.Kind == scoring.Attempt && !entry.VoidedIn(model.VoidEntries(days[entry.StudentID])) {
			if !entry.IsGrant() || sources[entry.StudentID] == 0 { // a check-in says more than a granted day
				sources[entry.StudentID] = entry.Source
			}
		}
	}
	return sources, nil
}

// inScope returns a school, and the students in it that the actor may see.
func (s *Service) inScope(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (model.School, []model.Student, error) {
	school, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaignID, schoolID)
	if err != nil {
		return school, nil, err
	}
	_, scope := actor.RoleIn(campaignID)
	students, err := s.DB.StudentsOfSchool(ctx, schoolID)
	if err != nil {
		return school, nil, fmt.Errorf("listing the students: %w", err)
	}
	return school, slices.DeleteFunc(students, func(student model.Student) bool { return !scope.Holds(schoolID, student.Class) }), nil
}

// inClass is inScope for one class, and refuses a class outside the actor's scope. If the class has been renamed, it sets *class to
// the current label.
func (s *Service) inClass(
	ctx context.Context, actor access.Actor, campaignID, schoolID int64, class *string,
) (model.School, []model.Student, error) {
	school, students, err := s.inScope(ctx, actor, campaignID, schoolID)
	if err != nil {
		return school, nil, err
	}
	classes, err := s.DB.Classes(ctx, schoolID)
	if err != nil {
		return school, nil, fmt.Errorf("listing the classes: %w", err)
	}
	if found, known := classes.Follow(*class); known {
		*class = found.Label
	}
	students = slices.DeleteFunc(students, func(student model.Student) bool { return student.Class != *class })
	return school, students, requireClass(actor, school, *class)
}

func requireClass(actor access.Actor, school model.School, class string) error {
	if _, scope := actor.RoleIn(school.CampaignID); !scope.Holds(school.ID, class) {
		return problem.New(problem.Forbidden, "forbidden")
	}
	return nil
}

// Find returns the school and the current label of a class in the actor's scope.
func (s *Service) Find(ctx context.Context, actor access.Actor, campaignID, schoolID int64, class string) (model.School, string, error) {
	school, _, err := s.inClass(ctx, actor, campaignID, schoolID, &class)
	return school, class, err
}
