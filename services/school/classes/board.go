package classes

import (
	"context"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
)

// Standing is what a school's staff see of the boards, beyond the public ones.
type Standing struct {
	School  model.School
	Period  scoring.Period
	Classes *rankings.Board   // nil if class boards are off
	Rows    []rankings.OwnRow // of the school and its district
}

// HasStanding reports whether a campaign has anything for Standing to show.
func HasStanding(campaign *model.Campaign) bool {
	return !rankings.Classes.Off(campaign) || len(rankings.InSchoolKinds(campaign)) > 0
}

// Standing returns a school's own part of the boards for any of its staff.
func (s *Service) Standing(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, schoolID int64, view rankings.View, period scoring.Period,
) (Standing, error) {
	school, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaign.ID, schoolID)
	if err != nil {
		return Standing{}, err
	}
	if !HasStanding(campaign) {
		return Standing{}, rankings.Classes.Hidden(campaign)
	}
	standing := Standing{School: school, Period: period}
	if standing.Rows, err = view.SchoolsRows(ctx, school, period); err != nil {
		return Standing{}, err
	}
	if rankings.Classes.Off(campaign) {
		return standing, nil
	}
	standing.Classes, err = view.SchoolsClasses(ctx, schoolID, period, "")
	return standing, err
}
