package classes

import (
	"context"

	"daka/services/access"
	"daka/services/store"
)

// Find returns the school and the present label of one of the actor's classes.
func (s *Service) Find(ctx context.Context, actor access.Actor, campaignID, schoolID int64, class string) (store.School, string, error) {
	school, _, err := s.inClass(ctx, actor, campaignID, schoolID, &class)
	return school, class, err
}
