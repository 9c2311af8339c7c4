package rosters

import (
	"context"
	"math"

	"daka/services/access"
	"daka/services/privacy"
	"daka/services/store"
)

// Unnamed says how much of the actor's schools the public boards leave unnamed, so that nobody takes that for a fault.
func (s *Service) Unnamed(ctx context.Context, actor access.Actor, campaign *store.Campaign) (privacy.Extent, error) {
	scope, err := actor.Require(access.Teacher, campaign.ID)
	if err != nil {
		return privacy.Extent{}, err
	}
	var classes []store.ClassSize
	if scope.SchoolID != 0 {
		classes, err = s.DB.ClassSizesOfSchool(ctx, scope.SchoolID)
	} else {
		classes, err = s.DB.ClassSizes(ctx, campaign.ID, math.MaxInt64, math.MaxInt64)
	}
	return privacy.New(campaign, classes).Extent(), err
}
