package onboarding

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/confirm"
	"daka/services/staff/accounts"
	"daka/services/storage/store"
)

// schoolOf checks that the actor may import the file, and returns its school: the zero School for a file of schools.
func schoolOf(ctx context.Context, q store.Queries, actor access.Actor, campaignID, schoolID int64) (model.School, error) {
	if schoolID == 0 {
		return model.School{}, actor.RequireAdministrator()
	}
	return actor.School(ctx, q, access.Coordinator, campaignID, schoolID)
}

// School returns the school whose teachers the actor may import. With a schoolID of 0, it checks that the actor may import schools.
func (s *Service) School(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (model.School, error) {
	return schoolOf(ctx, s.DB.Queries, actor, campaignID, schoolID)
}

func (s *Service) read(ctx context.Context, actor access.Actor, campaignID int64, source Source) (model.School, fileContent, error) {
	school, err := s.School(ctx, actor, campaignID, source.SchoolID)
	if err != nil {
		return school, fileContent{}, err
	}
	classes, err := s.DB.Classes(ctx, school.ID)
	if err != nil {
		return school, fileContent{}, fmt.Errorf("listing the classes: %w", err)
	}
	content, err := read(ctx, source.File, source.Encoding, school.ID != 0, classes)
	return school, content, err
}

// Plan works out what importing a file would do, and changes nothing. Whatever would stop the import is in the plan's Problems. An
// error means that the file couldn't be read at all.
func (s *Service) Plan(ctx context.Context, actor access.Actor, campaignID int64, source Source) (p Plan, err error) {
	school, content, err := s.read(ctx, actor, campaignID, source)
	if err != nil {
		return p, err
	}
	err = s.Bulk.Read(ctx, func(q store.Queries) (err error) {
		p, err = s.plan(ctx, q, actor, campaignID, school, content)
		return err
	})
	return p, err
}

// Import applies a file in one transaction, if it would still do what the preview showed.
func (s *Service) Import(ctx context.Context, actor access.Actor, campaignID int64, source Source, answer confirm.Answer) error {
	_, content, err := s.read(ctx, actor, campaignID, source)
	if err != nil {
		return err
	}
	// Staff appear in no result. The plan refuses changes of district after final results, and saveSchools raises the revision.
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
		if err != nil {
			return err
		}
		if err := p.Problems.Err(); err != nil {
			return err
		}
		if err := answer.Check(p.Digest()); err != nil {
			return err
		}
		if err := s.saveSchools(ctx, tx, p); err != nil {
			return err
		}
		tx.Detail = cmp.Or(school.Name, fmt.Sprint("+", len(p.added)))
		return s.saveStaff(ctx, tx.Tx, actor, tx.Campaign, p, source.HolderKeys)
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
		if err := tx.Edited(ctx, tx.Campaign.ID, store.HistoryEdit()); err != nil {
			return err
		}
		// Results that were looked at before a district changed must not be confirmed unseen.
		if err := tx.Edited(ctx, tx.Campaign.ID, store.ContentEdit()); err != nil {
			return err
		}
	}
	if err := followRenames(ctx, tx, p.regrouped); err != nil {
		return err
	}
	for _, school := range p.regrouped {
		if err := tx.SaveSchool(ctx, school); err != nil {
			return err
		}
	}
	return tx.AddSchools(ctx, tx.Campaign.ID, p.added)
}

// saveStaff withdraws and grants the plan's roles, and stores its numbers. The plan's new schools must have been saved.
func (s *Service) saveStaff(
	ctx context.Context, tx *store.Tx, actor access.Actor, campaign *model.Campaign, p Plan, holderKeys []string,
) error {
	schools, err := tx.SchoolsByName(ctx, campaign.ID)
	if err != nil {
		return fmt.Errorf("listing the schools: %w", err)
	}
	for _, withdrawal := range p.Withdrawals {
		if err := s.Accounts.Withdraw(ctx, tx, actor, withdrawal.person, withdrawal.role, withdrawal.classes); err != nil {
			return err
		}
	}
	for i := range p.Lines {
		line := &p.Lines[i]
		if line.School.ID == 0 {
			line.School = schools[normalize.Folded(line.School.Name)].School
		}
		switch line.Outcome {
		case Invited, Appointed:
			err = s.nominate(ctx, tx, actor, campaign, *line)
		case Unconfirmed:
			if slices.Contains(holderKeys, line.Holder.Key()) {
				err = s.nominate(ctx, tx, actor, campaign, *line)
			}
		default:
			err = tx.NameUnnamedStaff(ctx, line.School.ID, line.Login, line.Name)
		}
		if err != nil {
			return err
		}
	}
	return saveContacts(ctx, tx, p.Lines)
}

func (s *Service) nominate(ctx context.Context, tx *store.Tx, actor access.Actor, campaign *model.Campaign, line Line) error {
	nominee := accounts.Nominee{School: line.School, Login: line.Login, Name: line.Name, Classes: line.Classes}
	if line.Outcome == Unconfirmed {
		// The confirmed key is that of the account before this import's withdrawals.
		person, err := accounts.PersonByLogin(ctx, tx.Queries, line.Login)
		if err != nil {
			return err
		}
		holder, _ := person.HolderFor(actor)
		nominee.HolderKey = holder.Key()
	}
	return s.Accounts.Nominate(ctx, tx, actor, campaign, nominee)
}
