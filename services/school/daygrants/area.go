package daygrants

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/civil"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/school/records"
)

// Form names a day and an area, as they were typed. Without an area, it means the whole city.
type Form struct {
	Day        string `form:"day"`
	District   string `form:"district"`
	School     string `form:"school"` // its ID
	SchoolName string `form:"-"`      // in place of School
	Class      string `form:"class"`
	Reason     string `form:"reason"`
}

// read checks a form, and returns the grant that it asks for.
func (s *Service) read(ctx context.Context, actor access.Actor, campaign *model.Campaign, form Form) (model.DayGrant, error) {
	grant := model.DayGrant{CampaignID: campaign.ID}
	if err := actor.RequireAdministrator(); err != nil {
		return grant, err
	}
	var check input.Checker
	grant.Day = records.CorrectableDay(&check, campaign, form.Day, s.Now())
	err := s.readArea(ctx, actor, form, &grant)
	if problem.Is(err, problem.Invalid) {
		check.Problems = append(check.Problems, problem.All(err)...)
	} else if err != nil {
		return grant, err
	}
	grant.Made = s.attribution(&check, actor, form.Reason)
	if err := check.Problems.Err(); err != nil {
		return grant, err
	}
	grant.Credits = campaign.CreditsOn(grant.Day)
	return grant, nil
}

func (s *Service) attribution(check *input.Checker, actor access.Actor, reason string) model.Attribution {
	return model.Attribution{At: s.Now().UnixMilli(), By: actor.Signature(), Reason: check.Required("reason", reason, records.MaxReason)}
}

// readArea fills in the grant's Area and Place.
func (s *Service) readArea(ctx context.Context, actor access.Actor, form Form, grant *model.DayGrant) error {
	schools, err := s.DB.Schools(ctx, grant.CampaignID)
	if err != nil {
		return fmt.Errorf("listing the schools: %w", err)
	}
	district, label := input.Tidy(form.District), input.Tidy(form.Class)
	if district != "" {
		schools = slices.DeleteFunc(schools, func(school model.School) bool { return !normalize.Same(school.District, district) })
		if len(schools) == 0 {
			return problem.InField("district", "day_grant_no_district", "Value", input.Excerpt(district))
		}
		district = schools[0].District
	}
	school, err := s.readSchool(ctx, actor, grant.CampaignID, form)
	switch {
	case err != nil:
		return err
	case school.ID == 0 && label == "":
		grant.District, grant.Place = district, district
		return nil
	case school.ID == 0 && len(schools) == 1:
		school = schools[0]
	case school.ID == 0:
		return problem.InField("class", "day_grant_class_of_which")
	case district != "" && !normalize.Same(school.District, district):
		return problem.InField("school", "day_grant_other_district", "School", school.Name, "District", district)
	}
	grant.SchoolID, grant.Place = school.ID, school.Name
	if label == "" {
		return nil
	}
	classes, err := s.DB.Classes(ctx, school.ID)
	if err != nil {
		return fmt.Errorf("listing the classes: %w", err)
	}
	class, found := classes.Follow(label)
	if !found {
		return problem.InField("class", "day_grant_no_class", "School", school.Name, "Value", input.Excerpt(label))
	}
	grant.ClassID, grant.Place = class.ID, school.Name+" "+class.Label
	return nil
}

// readSchool returns the form's school, or zero if it names none.
func (s *Service) readSchool(ctx context.Context, actor access.Actor, campaignID int64, form Form) (model.School, error) {
	var id int64
	switch {
	case form.SchoolName != "":
		named, err := s.DB.SchoolsByName(ctx, campaignID)
		if err != nil {
			return model.School{}, fmt.Errorf("listing the schools' names: %w", err)
		}
		school, found := named[normalize.Folded(form.SchoolName)]
		if !found || school.Closed != "" { // the school that took it in has other students too
			return model.School{}, problem.InField("school", "day_grant_no_school", "Value", input.Excerpt(form.SchoolName))
		}
		id = school.ID
	case form.School != "":
		id, _ = strconv.ParseInt(form.School, 10, 64) // an invalid ID is 0, which no school has
	default:
		return model.School{}, nil
	}
	school, err := actor.School(ctx, s.DB.Queries, access.Administrator, campaignID, id)
	if problem.Is(err, problem.NotFound) {
		return school, problem.InField("school", "no_school")
	}
	return school, err
}

// nextMark returns a mark that none of a day's grants has. It avoids the day's first second, which imported rows without a time have.
func nextMark(campaign *model.Campaign, day civil.Day, grants []model.DayGrant) int64 {
	mark := day.Start(campaign.Zone).UnixMilli() + 1000
	for _, grant := range grants {
		mark = max(mark, grant.Mark+1)
	}
	return mark
}

// standingFor returns the grant that stands for exactly an area.
func standingFor(grants []model.DayGrant, area model.Area) (model.DayGrant, bool) {
	at := slices.IndexFunc(grants, func(grant model.DayGrant) bool { return grant.Stands() && grant.Area == area })
	if at < 0 {
		return model.DayGrant{}, false
	}
	return grants[at], true
}
