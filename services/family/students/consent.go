package students

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/platform/editconflict"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// ConsentState returns the stored value that the consent form depends on, since another guardian may answer the form first.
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

// Appearance is how a child appears on public boards. An empty name means that it is withheld.
type Appearance struct {
	ShownName, ShownSchool string
	Withheld               privacy.Withheld
}

// Appearance applies the privacy rule to a student, using the current class sizes of their school.
func (s *Service) Appearance(ctx context.Context, student model.Student) (Appearance, error) {
	campaign, err := s.Catalog.ByID(ctx, student.CampaignID)
	if err != nil {
		return Appearance{}, err
	}
	classes, err := s.DB.ClassSizesOfSchool(ctx, student.SchoolID)
	if err != nil {
		return Appearance{}, fmt.Errorf("loading the class sizes: %w", err)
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
	if publicName && !student.PublicName && student.Phone.Guarded() {
		return student.Phone.RefuseIfGuarded()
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
	if !student.PublicName && publicName && campaign.Final() { // final boards are never refreshed
		return s.showName(ctx, student, now)
	}
	// Showing a name isn't urgent, so a change marker leaves it to the boards' next refresh.
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := storeConsent(ctx, tx, student, now, publicName); err != nil {
			return err
		}
		return tx.AddChangeMarkers(ctx, student.CampaignID, now, store.ChangeMarker{StudentID: student.ID, From: store.NoEntries})
	})
}

// SetPublicName shows the masked name in one campaign, or withdraws it in all of the child's campaigns. All boards, including past ones,
// change at once.
func (s *Service) SetPublicName(ctx context.Context, student model.Student, public bool) error {
	switch {
	case !public:
		return s.withdrawName(ctx, student)
	case !student.Consented():
		return problem.New(problem.Forbidden, "consent_first")
	case student.PublicName:
		return nil
	case student.Phone.Guarded():
		return student.Phone.RefuseIfGuarded()
	default:
		return s.showName(ctx, student, student.ConsentedAt)
	}
}

// showName stores consent to show the masked name, and invalidates the campaign's cached pages.
func (s *Service) showName(ctx context.Context, student model.Student, at int64) error {
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Edited(ctx, student.CampaignID, store.ContentEdit()); err != nil {
			return fmt.Errorf("raising the campaign's revision: %w", err)
		}
		return storeConsent(ctx, tx, student, at, true)
	})
}

// withdrawName hides a child's name in all their campaigns. If none shows it, it writes nothing, since the write invalidates every cached
// page of those campaigns.
func (s *Service) withdrawName(ctx context.Context, student model.Student) error {
	records, err := s.DB.StudentsOfChild(ctx, student.ChildID)
	if err != nil {
		return fmt.Errorf("loading the child's records: %w", err)
	}
	if !slices.ContainsFunc(records, func(record model.Student) bool { return record.PublicName }) {
		return nil
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error { return tx.WithdrawName(ctx, student.ChildID) })
}

func storeConsent(ctx context.Context, tx *store.Tx, student model.Student, at int64, public bool) error {
	if _, err := tx.LockStudents(ctx, student.ID); err != nil {
		return fmt.Errorf("locking the student: %w", err)
	}
	if err := ledger.RequireAdmitted(ctx, tx, student.Phone); err != nil {
		return err
	}
	before, err := tx.Student(ctx, student.ID)
	if errors.Is(err, store.ErrNotFound) {
		return problem.New(problem.SignedOut, "signed_out")
	}
	if err != nil {
		return fmt.Errorf("loading the student: %w", err)
	}
	if err := editconflict.Check(ctx, ConsentState(before)); err != nil {
		return err
	}
	return tx.Consent(ctx, student.ID, at, public, student.Phone.AdmissionID)
}
