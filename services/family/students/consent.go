package students

import (
	"context"
	"errors"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// ConsentState is what the consent form depends on: the other guardian may answer it first.
func ConsentState(student model.Student) editconflict.Values {
	switch {
	case !student.Consented():
		return editconflict.Values{"public_name": "unasked"}
	case student.PublicName:
		return editconflict.Values{"public_name": "on"}
	default:
		return editconflict.Values{"public_name": ""}
	}
}

// Appearance is how a child stands on public boards. An empty name is withheld.
type Appearance struct {
	ShownName, ShownSchool string
	Withheld               privacy.Withheld
}

// Appearance goes by the child's school as it is now.
func (s *Service) Appearance(ctx context.Context, student model.Student) (Appearance, error) {
	campaign, err := s.Catalog.ByID(ctx, student.CampaignID)
	if err != nil {
		return Appearance{}, err
	}
	classes, err := s.DB.ClassSizesOfSchool(ctx, student.SchoolID)
	if err != nil {
		return Appearance{}, err
	}
	rule := privacy.New(campaign, classes)
	name, school := rule.Show(rule.ChildOf(student))
	return Appearance{ShownName: name, ShownSchool: school, Withheld: rule.Withheld(rule.ChildOf(student))}, nil
}

// Consent records that a guardian agrees, and whether boards may show the masked name.
func (s *Service) Consent(ctx context.Context, student model.Student, agreed, publicName bool) error {
	if !agreed {
		return problem.InField("consent", "consent_needed")
	}
	now := s.Now().UnixMilli()
	campaign, err := s.Catalog.ByID(ctx, student.CampaignID)
	if err != nil {
		return err
	}
	if student.PublicName && !publicName {
		if err := editconflict.Check(ctx, ConsentState(student)); err != nil {
			return err
		}
		return s.withdrawName(ctx, student)
	}
	if !student.PublicName && publicName && campaign.Final() { // no refresh reaches final boards
		return s.showName(ctx, student, now)
	}
	// A name that is to appear can wait for the next refresh.
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := storeConsent(ctx, tx, student.ID, now, publicName); err != nil {
			return err
		}
		return tx.Mark(ctx, student.CampaignID, now, store.ChangeMarker{StudentID: student.ID, From: store.NoEntries})
	})
}

// SetPublicName gives the masked name in one campaign, or withdraws it in all of the child's. Every board, past ones too, follows at once.
func (s *Service) SetPublicName(ctx context.Context, student model.Student, public bool) error {
	switch {
	case !public:
		return s.withdrawName(ctx, student)
	case !student.Consented():
		return problem.New(problem.Forbidden, "consent_first")
	case student.PublicName:
		return nil
	default:
		return s.showName(ctx, student, student.ConsentedAt)
	}
}

// showName stores a guardian's consent with the masked name, and has every page made anew.
func (s *Service) showName(ctx context.Context, student model.Student, at int64) error {
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Edited(ctx, student.CampaignID, store.ContentEdit()); err != nil {
			return err
		}
		return storeConsent(ctx, tx, student.ID, at, true)
	})
}

// withdrawName writes nothing if no campaign shows the name, since a write has every page of those campaigns made anew.
func (s *Service) withdrawName(ctx context.Context, student model.Student) error {
	records, err := s.DB.StudentsOfChild(ctx, student.ChildID)
	if err != nil || !slices.ContainsFunc(records, func(record model.Student) bool { return record.PublicName }) {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error { return tx.WithdrawName(ctx, student.ChildID) })
}

func storeConsent(ctx context.Context, tx *store.Tx, studentID, at int64, public bool) error {
	if _, err := tx.LockStudents(ctx, studentID); err != nil {
		return err
	}
	before, err := tx.Student(ctx, studentID)
	if errors.Is(err, store.ErrNotFound) {
		return problem.New(problem.SignedOut, "signed_out")
	}
	if err != nil {
		return err
	}
	if err := editconflict.Check(ctx, ConsentState(before)); err != nil {
		return err
	}
	return tx.Consent(ctx, studentID, at, public)
}
