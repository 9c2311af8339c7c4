package records

import (
	"context"

	"daka/services/core/access"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/platform/input"
)

// Search finds the students in the actor's scope by name, number, class or school. A student must match every word.
func (s *Service) Search(
	ctx context.Context, actor access.Actor, campaignID int64, text string, page int,
) (model.Paged[model.Student], error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return model.Paged[model.Student]{}, err
	}
	var check input.Checker
	words := enrolment.SearchWords(&check, s.Keys, text)
	if err := check.Problems.Err(); err != nil {
		return model.Paged[model.Student]{}, err
	}
	return s.DB.SearchStudents(ctx, scope, words, page)
}
