package schools

import (
	"context"
	"slices"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/storage/store"
)

// regroup has the boards regrouped when a school changes district. While the boards are frozen or final, it allows only what amounts
// to renaming a district that has this one school.
func (s *Service) regroup(ctx context.Context, tx *campaigns.EditTx, school model.School, district string) error {
	if school.District == district {
		return nil
	}
	schools, err := tx.Schools(ctx, school.CampaignID)
	if err != nil {
		return err
	}
	involved := func(other model.School) bool {
		return other.ID != school.ID && (other.District == school.District || other.District == district)
	}
	if school.District == "" || district == "" || slices.ContainsFunc(schools, involved) {
		if err := campaigns.RefuseIfFinal(tx.Campaign); err != nil {
			return err
		}
		if err := campaigns.RefuseIfFrozen(tx.Campaign, s.Now()); err != nil {
			return err
		}
	} else if err := tx.DistrictRenamed(ctx, school.District, district); err != nil {
		return err
	}
	return tx.Edited(ctx, school.CampaignID, store.GroupingEdit(s.Now().UnixMilli(), school.ID, 0))
}

// RenameDistrict renames a district in all of its schools. URLs with the old name keep working.
func (s *Service) RenameDistrict(ctx context.Context, actor access.Actor, campaignID int64, district, name string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "district_rename", Roster: true, AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		schools, err := tx.Schools(ctx, campaignID)
		if err != nil {
			return err
		}
		var check input.Checker
		name = check.Required("new_name", name, normalize.MaxDistrict)
		exists := func(named string) bool {
			return named != "" && slices.ContainsFunc(schools, func(school model.School) bool { return school.District == named })
		}
		if !exists(district) {
			check.Fail("renamed", "no_district")
		} else if exists(name) {
			check.Fail("new_name", "district_taken", "District", name)
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		for _, school := range schools {
			if school.District != district {
				continue
			}
			school.District = name
			if err := tx.SaveSchool(ctx, school); err != nil {
				return err
			}
			if err := tx.Edited(ctx, campaignID, store.GroupingEdit(s.Now().UnixMilli(), school.ID, 0)); err != nil {
				return err
			}
		}
		tx.Detail = district + " → " + name
		return tx.DistrictRenamed(ctx, district, name)
	})
}
