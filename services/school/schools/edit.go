package schools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// setTypedNames validates a typed name and district, and sets them on school. It refuses a name that another school has.
func setTypedNames(ctx context.Context, q store.Queries, school *model.School, name, district string) error {
	others, err := q.Schools(ctx, school.CampaignID)
	if err != nil {
		return err
	}
	var check input.Checker
	school.Name = normalize.TypedSchool(&check, name)
	school.District = check.Optional("district", district, normalize.MaxDistrict)
	for _, other := range others {
		if other.ID != school.ID && normalize.Same(other.Name, school.Name) {
			check.Fail("school", "school_name_taken", "School", other.Name)
		}
	}
	return check.Problems.Err()
}

func describe(school model.School) string {
	return strings.TrimSuffix(school.Name+" · "+school.District, " · ")
}

// Add adds a school, and returns its ID.
func (s *Service) Add(ctx context.Context, actor access.Actor, campaignID int64, name, district string) (int64, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return 0, err
	}
	school := model.School{CampaignID: campaignID}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "school_add", Roster: true, AfterFinal: true}
	err := s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) (err error) {
		if err := setTypedNames(ctx, tx.Queries, &school, name, district); err != nil {
			return err
		}
		if school.ID, err = tx.EnsureSchool(ctx, campaignID, school.Name); err != nil {
			return err
		}
		tx.Detail = describe(school)
		return tx.SaveSchool(ctx, school)
	})
	return school.ID, err
}

// FormOf returns the values of the form that edits a school.
func FormOf(school model.School) editconflict.Values {
	return editconflict.Values{"school": school.Name, "district": school.District}
}

// Update changes a school's name and district.
func (s *Service) Update(ctx context.Context, actor access.Actor, campaignID, id int64, name, district string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "school_update", Roster: true, AfterFinal: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		before, err := actor.School(ctx, tx.Queries, access.Administrator, campaignID, id)
		if err != nil {
			return err
		}
		if err := editconflict.Check(ctx, FormOf(before)); err != nil {
			return err
		}
		school := before
		if err := setTypedNames(ctx, tx.Queries, &school, name, district); err != nil {
			return err
		}
		if school == before {
			tx.SkipAudit = true
			return nil
		}
		if err := s.regroup(ctx, tx, before, school.District); err != nil {
			return err
		}
		tx.Detail = describe(before) + " → " + describe(school)
		return tx.SaveSchool(ctx, school)
	})
}

// Copy adds the names and districts of another campaign's schools, and returns how many were new.
func (s *Service) Copy(ctx context.Context, actor access.Actor, campaignID int64, fromSlug string) (added int, err error) {
	if err := actor.RequireAdministrator(); err != nil {
		return 0, err
	}
	from, err := s.Catalog.BySlug(ctx, fromSlug)
	switch {
	case problem.Is(err, problem.NotFound):
		return 0, problem.InField("from", "copy_source")
	case err != nil:
		return 0, err
	case from.ID == campaignID:
		return 0, problem.InField("from", "copy_source")
	}
	offered, err := s.DB.Schools(ctx, from.ID)
	if err != nil {
		return 0, err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "schools_copy", Roster: true, AfterFinal: true}
	err = s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		present, err := tx.Schools(ctx, campaignID)
		if err != nil {
			return err
		}
		taken := map[string]bool{}
		for _, school := range present {
			taken[normalize.Folded(school.Name)] = true
		}
		fresh := slices.DeleteFunc(offered, func(school model.School) bool { return taken[normalize.Folded(school.Name)] })
		added = len(fresh)
		tx.Detail = fmt.Sprintf("%s: +%d", from.Slug, added)
		return tx.AddSchools(ctx, campaignID, fresh)
	})
	return added, err
}
