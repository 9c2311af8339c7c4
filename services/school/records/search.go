package records

import (
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/storage/store"
)

// mostPlaces limits the schools, and the classes, that a search lists above its students.
const mostPlaces = 10

// Found is what a search found. Only its first page has schools and classes.
type Found struct {
	Schools                  []model.School
	Classes                  []model.FoundClass
	MoreSchools, MoreClasses bool
	Students                 model.Paged[model.Student]
}

// Search finds the schools, classes and students in the actor's scope. Each must match every word; a student may do so by name,
// number, class or school.
func (s *Service) Search(ctx context.Context, actor access.Actor, campaignID int64, text string, page int) (found Found, err error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return found, err
	}
	var check input.Checker
	words := enrolment.SearchWords(&check, s.Keys, text)
	if err := check.Problems.Err(); err != nil {
		return found, err
	}
	schools, err := s.DB.Schools(ctx, campaignID)
	if err != nil {
		return found, fmt.Errorf("listing the schools: %w", err)
	}
	schools = slices.DeleteFunc(schools, func(school model.School) bool { return scope.SchoolID != 0 && school.ID != scope.SchoolID })
	words = enrolment.WithSchools(s.Keys, words, schools)
	if found.Students, err = s.DB.SearchStudents(ctx, scope, words, page); err != nil {
		return found, fmt.Errorf("searching the students: %w", err)
	}
	if page > 1 || len(words) == 0 || slices.ContainsFunc(words, func(word store.SearchWord) bool { return word.NumberHash != "" }) {
		return found, nil
	}
	classes, err := s.DB.SearchClasses(ctx, scope, words, mostPlaces+1)
	if err != nil {
		return found, fmt.Errorf("searching the classes: %w", err)
	}
	schools = enrolment.SchoolsMatching(schools, text)
	found.Schools, found.MoreSchools = schools[:min(len(schools), mostPlaces)], len(schools) > mostPlaces
	found.Classes, found.MoreClasses = classes[:min(len(classes), mostPlaces)], len(classes) > mostPlaces
	return found, nil
}
