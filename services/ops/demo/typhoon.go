package demo

import (
	"context"
	"slices"

	"daka/services/activity/notices"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/confirm"
	"daka/services/school/daygrants"
)

// closedSchool is granted a day. The visitor's child is in another.
const closedSchool = 11

// ensureTyphoon grants one school a day, and tells the families in a notice, unless the campaign's dates already hold a grant.
func (s *Service) ensureTyphoon(ctx context.Context, campaign *model.Campaign) error {
	const daysAgo = 10
	granted, err := s.DB.GrantedDays(ctx, campaign.ID)
	if err != nil {
		return err
	}
	day := campaign.Today(s.Now()) - daysAgo
	if day < campaign.First || slices.ContainsFunc(granted, func(other civil.Day) bool { return other >= campaign.First }) {
		return nil
	}
	form := daygrants.Form{Day: day.String(), SchoolName: schoolName(closedSchool), Reason: "台风停课（虚构）"}
	plan, err := s.DayGrants.Grant(ctx, access.Operator(), campaign, form, confirm.Anything(), nil)
	if err != nil || plan.Receivers == 0 {
		return err
	}
	return s.Notices.Add(ctx, access.Operator(), campaign.ID, notices.Form{
		"wording": "台风停课的学校已统一补记一天（虚构）", "audience": string(model.ForFamilies), "from": (day + 1).String(), "to": campaign.Last.String(),
	})
}
