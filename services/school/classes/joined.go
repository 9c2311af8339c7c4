package classes

import (
	"cmp"
	"context"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
)

// Joined lists the students who joined by link, newest first. A schoolID of 0 means the actor's whole scope.
func (s *Service) Joined(
	ctx context.Context, actor access.Actor, campaignID, schoolID int64, page int,
) (model.Paged[model.Student], error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return model.Paged[model.Student]{}, err
	}
	if schoolID = cmp.Or(schoolID, scope.SchoolID); schoolID == 0 {
		return s.DB.JoinedStudents(ctx, campaignID, page)
	}
	_, students, err := s.inScope(ctx, actor, campaignID, schoolID)
	if err != nil {
		return model.Paged[model.Student]{}, err
	}
	students = slices.DeleteFunc(students, func(student model.Student) bool { return student.JoinedAt == 0 })
	slices.SortFunc(students, func(a, b model.Student) int {
		return cmp.Or(cmp.Compare(b.JoinedAt, a.JoinedAt), cmp.Compare(b.ID, a.ID))
	})
	return model.PageOf(students, page), nil
}
