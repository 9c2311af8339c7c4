package disputes

import (
	"context"

	"daka/services/access"
	"daka/services/input"
	"daka/services/rosters"
	"daka/services/store"
)

// Search finds the students in the actor's scope by name, number, class or school. Each word narrows.
func (s *Service) Search(
	ctx context.Context, actor access.Actor, campaignID int64, text string, page int,
) (store.Paged[store.Student], error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return store.Paged[store.Student]{}, err
	}
	var check input.Checker
	words := rosters.SearchWords(&check, s.Keys, text)
	if err := check.Problems.Err(); err != nil {
		return store.Paged[store.Student]{}, err
	}
	return s.DB.SearchStudents(ctx, scope, words, page)
}
