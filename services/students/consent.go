package students

import (
	"context"
	"errors"

	"daka/services/problem"
	"daka/services/stale"
	"daka/services/store"
)

// ConsentState is what the consent form depends on: the other guardian may answer it first.
func ConsentState(student store.Student) stale.Values {
	switch {
	case !student.Consented():
		return stale.Values{"public_name": "unasked"}
	case student.PublicName:
		return stale.Values{"public_name": "on"}
	default:
		return stale.Values{"public_name": ""}
	}
}

// Consent records that a guardian agrees, and whether boards may show the masked name.
func (s *Service) Consent(ctx context.Context, student store.Student, agreed, publicName bool) error {
	if !agreed {
		return problem.InField("consent", "consent_needed")
	}
	now := s.Now().UnixMilli()
	campaign, err := s.Catalog.ByID(ctx, student.CampaignID)
	if err != nil {
		return err
	}
	// No refresh reaches final boards.
	if student.PublicName != publicName && (!publicName || campaign.Final()) {
		return s.consentAtOnce(ctx, student, now, publicName)
	}
	// A name that is to appear can wait for the next refresh.
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := storeConsent(ctx, tx, student.ID, now, publicName); err != nil {
			return err
		}
		return tx.Mark(ctx, student.CampaignID, now, store.Change{StudentID: student.ID, From: store.NoEntries})
	})
}

// SetPublicName gives or withdraws the masked name. Every board, past ones too, follows at once.
func (s *Service) SetPublicName(ctx context.Context, student store.Student, public bool) error {
	if !student.Consented() {
		return problem.New(problem.Forbidden, "consent_first")
	}
	if student.PublicName == public {
		return nil
	}
	return s.consentAtOnce(ctx, student, student.ConsentedAt, public)
}

// consentAtOnce stores a guardian's choices, and has every page made anew.
func (s *Service) consentAtOnce(ctx context.Context, student store.Student, at int64, public bool) error {
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Edited(ctx, student.CampaignID, store.ContentEdit()); err != nil {
			return err
		}
		return storeConsent(ctx, tx, student.ID, at, public)
	})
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
	if err := stale.Check(ctx, ConsentState(before)); err != nil {
		return err
	}
	return tx.Consent(ctx, studentID, at, public)
}
