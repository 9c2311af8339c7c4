package schools

import (
	"context"
	"fmt"
	"strconv"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
)

const maxEnrolment = 1_000_000

// Enrolments lists the school sizes by which the per-student board divides.
func (s *Service) Enrolments(ctx context.Context, actor access.Actor, campaignID int64) ([]model.SchoolSize, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	return s.DB.SchoolSizes(ctx, campaignID)
}

// LockEnrolments locks the size of every school that has no locked size yet, or unlocks all sizes. While a size is locked, trimming
// the roster doesn't raise the school's average.
func (s *Service) LockEnrolments(ctx context.Context, actor access.Actor, campaignID int64, locked bool) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "enrolment_lock", UnlessFrozen: true}
	if !locked {
		edit.Action = "enrolment_unlock"
	}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		if !locked {
			return tx.UnlockEnrolments(ctx, campaignID)
		}
		return tx.LockEnrolments(ctx, campaignID)
	})
}

// SetEnrolment locks one school's size at the typed number. If that is empty, the size follows the roster again.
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
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "enrolment_lock", UnlessFrozen: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		locked, err := tx.LockedEnrolment(ctx, school.ID)
		if err != nil {
			return err
		}
		if err := editconflict.Check(ctx, EnrolmentForm(locked)); err != nil {
			return err
		}
		tx.Detail = fmt.Sprintf("%s: %d", school.Name, size)
		return tx.LockEnrolment(ctx, school.ID, int64(size))
	})
}

// EnrolmentForm returns the values of the form that edits a school's locked size.
func EnrolmentForm(locked int64) editconflict.Values {
	if locked == 0 {
		return editconflict.Values{"enrolment": ""}
	}
	return editconflict.Values{"enrolment": strconv.FormatInt(locked, 10)}
}
