package onboarding

import (
	"cmp"
	"context"
	"fmt"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/confirm"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

// schoolOf returns the school of a file of teachers, or none for a file of schools, if the actor may import it.
func schoolOf(ctx context.Context, q store.Queries, actor access.Actor, campaignID, schoolID int64) (model.School, error) {
	if schoolID == 0 {
		return model.School{}, actor.RequireAdministrator()
	}
	return actor.School(ctx, q, access.Coordinator, campaignID, schoolID)
}

// School returns the school whose teachers the actor may import or, with 0, checks that they may import schools.
func (s *Service) School(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (model.School, error) {
	return schoolOf(ctx, s.DB.Queries, actor, campaignID, schoolID)
}

func (s *Service) read(ctx context.Context, actor access.Actor, campaignID int64, source Source) (model.School, reading, error) {
	school, err := s.School(ctx, actor, campaignID, source.SchoolID)
	if err != nil {
		return school, reading{}, err
	}
	content, err := read(ctx, source.File, source.Encoding, school.ID != 0)
	return school, content, err
}

// Plan works out what importing a file would do, and changes nothing.
// Faults in rows are in the plan; an error means that the file couldn't be read at all.
func (s *Service) Plan(ctx context.Context, actor access.Actor, campaignID int64, source Source) (p Plan, err error) {
	school, content, err := s.read(ctx, actor, campaignID, source)
	if err != nil {
		return p, err
	}
	err = s.Imports.Read(ctx, func(q store.Queries) (err error) {
		p, err = s.plan(ctx, q, actor, campaignID, school, content)
		return err
	})
	return p, err
}

// Import carries a file out in one transaction, if it would still do what was agreed to.
func (s *Service) Import(ctx context.Context, actor access.Actor, campaignID int64, source Source, answer confirm.Answer) error {
	_, content, err := s.read(ctx, actor, campaignID, source)
	if err != nil {
		return err
	}
	// Staff are in no result. saveSchools refuses new districts after final results, and raises the revision for new schools.
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "import_schools", AfterFinal: true, KeepRevision: true}
	if source.SchoolID != 0 {
		edit.Action = "import_teachers"
	}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		if err := tx.LockStaff(ctx); err != nil {
			return err
		}
		school, err := schoolOf(ctx, tx.Queries, actor, campaignID, source.SchoolID)
		if err != nil {
			return err
		}
		p, err := s.plan(ctx, tx.Queries, actor, campaignID, school, content)
		if err := cmp.Or(err, p.Problems.Err()); err != nil {
			return err
		}
		if err := answer.Check(p.Digest()); err != nil {
			return err
		}
		if err := s.saveSchools(ctx, tx, p); err != nil {
			return err
		}
		tx.Detail = cmp.Or(school.Name, fmt.Sprint("+", len(p.added)))
		return s.saveStaff(ctx, tx.Tx, actor, tx.Campaign, p)
	})
}

func (s *Service) saveSchools(ctx context.Context, tx *campaigns.EditTx, p Plan) error {
	if len(p.added)+len(p.regrouped) == 0 {
		return nil
	}
	if err := bulk.LockRoster(ctx, tx.Tx, tx.Campaign.ID); err != nil {
		return err
	}
	if len(p.regrouped) > 0 {
		if err := campaigns.RefuseIfFinal(tx.Campaign); err != nil {
			return err
		}
		if err := campaigns.RefuseIfFrozen(tx.Campaign, s.Now()); err != nil {
			return err
		}
		if err := tx.Edited(ctx, tx.Campaign.ID, store.HistoryEdit()); err != nil {
			return err
		}
	}
	for _, school := range p.regrouped {
		if err := tx.SaveSchool(ctx, school); err != nil {
			return err
		}
	}
	return tx.AddSchools(ctx, tx.Campaign.ID, p.added)
}

func (s *Service) saveStaff(ctx context.Context, tx *store.Tx, actor access.Actor, campaign *model.Campaign, p Plan) error {
	schools, err := tx.SchoolsByName(ctx, campaign.ID)
	for i := 0; i < len(p.Withdrawals) && err == nil; i++ {
		err = s.Accounts.Withdraw(ctx, tx, actor, p.Withdrawals[i].person, p.Withdrawals[i].post, p.Withdrawals[i].classes)
	}
	for _, line := range p.Lines {
		if err == nil && (line.Outcome == Invited || line.Outcome == Appointed) {
			nominee := accounts.Nominee{School: line.School, Email: line.Email, Name: line.Name, Classes: line.Classes}
			if nominee.School.ID == 0 {
				nominee.School = schools[normalize.Folded(line.School.Name)].School
			}
			err = s.Accounts.Nominate(ctx, tx, actor, campaign, nominee)
		}
	}
	return err
}
