package classes

import (
	"context"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/scoring"
)

// Board ranks a school's classes for any of its staff.
func (s *Service) Board(
	ctx context.Context, actor access.Actor, campaignID, schoolID int64, view rankings.View, period scoring.Period,
) (*rankings.Board, error) {
	if _, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaignID, schoolID); err != nil {
		return nil, err
	}
	return view.SchoolsClasses(ctx, schoolID, period, "")
}
