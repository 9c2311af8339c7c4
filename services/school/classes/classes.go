// Package classes serves teachers: their classes, students and slips.
package classes

import (
	"cmp"
	"context"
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

// Service serves teachers: their classes, students and slips.
type Service struct {
	DB      *store.DB
	Keys    *secret.Keys
	Catalog *campaigns.Catalog
	Editor  *campaigns.Editor
	Records *records.Service
	Now     func() time.Time
}

// Child is a student as their teacher sees them today.
type Child struct {
	model.Student
	Source model.EntrySource // of today's check-in; 0 without one
}

// Class is one class today. Each child is in exactly one of its lists.
type Class struct {
	Name          string
	Done          []Child
	NotYet        []Child
	NeverSignedIn []Child
	Disqualified  []Child
}

// Waiting counts those who could still check in.
func (c Class) Waiting() int { return len(c.NotYet) + len(c.NeverSignedIn) }

// Unconsented reports whether any of them lacks a guardian's consent on the site.
func (c Class) Unconsented() bool {
	return slices.ContainsFunc(slices.Concat(c.NotYet, c.NeverSignedIn), func(child Child) bool { return !child.Consented() })
}

// Size counts those who take part.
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

// Today is some of one school's classes.
type Today struct {
	School  model.School
	Day     civil.Day
	Classes []Class
}

// Schools lists, for an administrator to choose from, the schools whose name or district holds search.
func (s *Service) Schools(
	ctx context.Context, actor access.Actor, campaignID int64, search string, page int,
) (model.Paged[model.School], error) {
	if err := actor.RequireAdministrator(); err != nil {
		return model.Paged[model.School]{}, err
	}
	schools, err := s.DB.Schools(ctx, campaignID)
	schools = enrolment.SchoolsMatching(schools, search)
	normalize.Sort(schools, func(school model.School) string { return school.Name })
	return model.PageOf(schools, page), err
}

// All returns the classes of a school that the actor may see.
func (s *Service) All(ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64) (Today, error) {
	school, students, err := s.inScope(ctx, actor, campaign.ID, schoolID)
	if err != nil {
		return Today{}, err
	}
	_, scope := actor.RoleIn(campaign.ID)
	return s.today(ctx, campaign, school, students, scope.Classes)
}

// One returns one class, which may have no students yet.
func (s *Service) One(ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, class string) (Today, error) {
	school, students, err := s.inClass(ctx, actor, campaign.ID, schoolID, &class)
	if err != nil {
		return Today{}, err
	}
	return s.today(ctx, campaign, school, students, []string{class})
}

// today sorts students into classes. Those named in evenIfEmpty are listed without students too.
func (s *Service) today(
	ctx context.Context, campaign *model.Campaign, school model.School, students []model.Student, evenIfEmpty []string,
) (Today, error) {
	today := Today{School: school, Day: campaign.Today(s.Now())}
	sources, err := s.checkinSources(ctx, students, today.Day)
	if err != nil {
		return Today{}, err
	}
	members := byClass(students)
	names, err := s.classNames(ctx, school.ID, members, evenIfEmpty...)
	for _, name := range names {
		class := Class{Name: name}
		for _, student := range members[name] {
			class.add(Child{Student: student, Source: sources[student.ID]})
		}
		today.Classes = append(today.Classes, class)
	}
	return today, err
}

// checkinSources says, for each student who has checked in on day, how they first did.
func (s *Service) checkinSources(ctx context.Context, students []model.Student, day civil.Day) (map[int64]model.EntrySource, error) {
	ids := make([]int64, len(students))
	for i, student := range students {
		ids[i] = student.ID
	}
	entries, err := s.DB.EntriesBetween(ctx, ids, day, day)
	days := map[int64][]scoring.Entry{}
	for _, entry := range entries {
		days[entry.StudentID] = append(days[entry.StudentID], entry.Entry)
	}
	sources := map[int64]model.EntrySource{}
	for _, entry := range slices.Backward(entries) {
		if entry.Kind == scoring.Attempt && !entry.VoidedIn(days[entry.StudentID]) {
			sources[entry.StudentID] = entry.Source
		}
	}
	return sources, err
}

// inScope returns a school with those of its students that the actor may see.
func (s *Service) inScope(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (model.School, []model.Student, error) {
	school, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaignID, schoolID)
	if err != nil {
		return school, nil, err
	}
	_, scope := actor.RoleIn(campaignID)
	students, err := s.DB.StudentsOfSchool(ctx, schoolID)
	return school, slices.DeleteFunc(students, func(student model.Student) bool { return !scope.Holds(schoolID, student.Class) }), err
}

// inClass is inScope for one class, and refuses a class that isn't the actor's. It gives the class the label that it now has.
func (s *Service) inClass(
	ctx context.Context, actor access.Actor, campaignID, schoolID int64, class *string,
) (model.School, []model.Student, error) {
	school, students, err := s.inScope(ctx, actor, campaignID, schoolID)
	if err != nil {
		return school, nil, err
	}
	classes, err := s.DB.Classes(ctx, schoolID)
	if found, known := classes.Follow(*class); known {
		*class = found.Label
	}
	students = slices.DeleteFunc(students, func(student model.Student) bool { return student.Class != *class })
	return school, students, cmp.Or(err, requireClass(actor, school, *class))
}

func requireClass(actor access.Actor, school model.School, class string) error {
	if _, scope := actor.RoleIn(school.CampaignID); !scope.Holds(school.ID, class) {
		return problem.New(problem.Forbidden, "forbidden")
	}
	return nil
}
