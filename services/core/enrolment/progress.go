package enrolment

import (
	"context"
	"fmt"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/storage/store"
)

// Progress lists how far each school has come, with its check-ins of one day, as far as an administrator or an observer may see.
func Progress(
	ctx context.Context, q store.Queries, actor access.Actor, campaign *model.Campaign, day civil.Day,
) (schools []model.SchoolProgress, err error) {
	if err := actor.RequireCampaignRole(model.Observer, campaign.ID); err != nil {
		return nil, err
	}
	all, err := q.Progress(ctx, campaign.ID, day)
	if err != nil {
		return nil, fmt.Errorf("reading the schools' progress: %w", err)
	}
	for _, school := range all {
		listed, figures := actor.Observes(campaign, school.District, school.Enrolled)
		if !figures {
			school.SignedIn, school.CheckedIn, school.Withheld = 0, 0, true
		}
		if listed {
			schools = append(schools, school)
		}
	}
	return schools, nil
}
