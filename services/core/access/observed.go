package access

import (
	"context"
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/storage/store"
)

// Observes says whether a district's observer may see a school listed, and whether they may see figures about its children.
// Both are true for any other actor, whose role the caller checks.
func (a Actor) Observes(campaign *model.Campaign, district string, enrolled int64) (listed, figures bool) {
	observed := a.ObservedDistrict(campaign.ID)
	if observed == "" {
		return true, true
	}
	listed = district == observed
	return listed, listed && !privacy.TooSmall(campaign, enrolled)
}

// ObservedSchools lists the schools whose figures Observes allows. The others must stay out of totals too, since subtraction would
// reveal their figures.
func (a Actor) ObservedSchools(ctx context.Context, q store.Queries, campaign *model.Campaign) ([]model.Enrolment, error) {
	schools, err := q.Enrolments(ctx, campaign.ID, 0)
	if err != nil {
		return nil, fmt.Errorf("listing the schools: %w", err)
	}
	return slices.DeleteFunc(schools, func(school model.Enrolment) bool {
		_, figures := a.Observes(campaign, school.District, school.Enrolled)
		return !figures
	}), nil
}
