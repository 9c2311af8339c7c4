package schools

import (
	"context"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
)

// Wanted lists the schools that families asked for and that the campaign still lacks, the most wanted first.
func (s *Service) Wanted(ctx context.Context, actor access.Actor, campaignID int64) ([]model.WantedSchool, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	return s.DB.WantedSchools(ctx, campaignID)
}

// DismissWanted takes a school off the list of Wanted, until a family asks for it again.
func (s *Service) DismissWanted(ctx context.Context, actor access.Actor, campaignID int64, name, district string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	var check input.Checker
	school := model.WantedSchool{
		Name: normalize.TypedSchool(&check, name), District: check.Optional("district", district, normalize.MaxDistrict),
	}
	if err := check.Problems.Err(); err != nil {
		return err
	}
	// The audit log doesn't get the name, since a family could have typed anything.
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "wanted_school_dismiss", AfterFinal: true, KeepRevision: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		dropped, err := tx.DropWantedSchool(ctx, campaignID, school)
		tx.SkipAudit = !dropped
		return err
	})
}
