package schools

import (
	"context"
	"fmt"
	"strconv"

	"daka/services/access"
	"daka/services/campaigns"
	"daka/services/input"
	"daka/services/stale"
	"daka/services/store"
)

const maxEnrolment = 1_000_000

// Enrolments lists the sizes that the per-student board divides by.
func (s *Service) Enrolments(ctx context.Context, actor access.Actor, campaignID int64) ([]store.SchoolSize, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	return s.DB.SchoolSizes(ctx, campaignID)
}

// LockEnrolments fixes every school's size that isn't fixed yet, or frees them all.
// Trimming a roster then no longer raises a school's average.
func (s *Service) LockEnrolments(ctx context.Context, actor access.Actor, campaignID int64, locked bool) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if !locked {
		return s.changeEnrolment(ctx, actor.Did(s.Now(), "enrolment_unlock", campaignID, ""), func(tx *store.Tx) error {
			return tx.UnlockEnrolments(ctx, campaignID)
		})
	}
	return s.changeEnrolment(ctx, actor.Did(s.Now(), "enrolment_lock", campaignID, ""), func(tx *store.Tx) error {
		return tx.LockEnrolments(ctx, campaignID)
	})
}

// SetEnrolment fixes one school's size. An empty one follows the roster again.
func (s *Service) SetEnrolment(ctx context.Context, actor access.Actor, campaignID, schoolID int64, typed string) error {
	school, err := actor.School(ctx, s.DB.Queries, access.Administrator, campaignID, schoolID)
	if err != nil {
		return err
	}
	var check input.Checker
	size := 0
	if input.Tidy(typed) != "" {
		size = check.Number("enrolment", typed, 1, maxEnrolment)
	}
	if err := check.Problems.Err(); err != nil {
		return err
	}
	did := actor.Did(s.Now(), "enrolment_lock", campaignID, fmt.Sprintf("%s: %d", school.Name, size))
	return s.changeEnrolment(ctx, did, func(tx *store.Tx) error {
		locked, err := tx.LockedEnrolment(ctx, school.ID)
		if err != nil {
			return err
		}
		if err := stale.Check(ctx, EnrolmentForm(locked)); err != nil {
			return err
		}
		return tx.LockEnrolment(ctx, school.ID, int64(size))
	})
}

// EnrolmentForm returns a school's locked size for editing.
func EnrolmentForm(locked int64) stale.Values {
	if locked == 0 {
		return stale.Values{"enrolment": ""}
	}
	return stale.Values{"enrolment": strconv.FormatInt(locked, 10)}
}

func (s *Service) changeEnrolment(ctx context.Context, did store.AuditEntry, change func(*store.Tx) error) error {
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := campaigns.AmendUnlessFrozen(ctx, tx, did.CampaignID, s.Now()); err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		if err := tx.Edited(ctx, did.CampaignID, store.ContentEdit()); err != nil {
			return err
		}
		return tx.Audit(ctx, did)
	})
}
