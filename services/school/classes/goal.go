package classes

import (
	"context"

	"daka/services/core/access"
	"daka/services/domain/model"
)

// Find returns the school and the present label of one of the actor's classes.
func (s *Service) Find(ctx context.Context, actor access.Actor, campaignID, schoolID int64, class string) (model.School, string, error) {
	school, _, err := s.inClass(ctx, actor, campaignID, schoolID, &class)
	return school, class, err
}
