package records

import (
	"context"
	"fmt"
	"strconv"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Move puts a student in the form's "class", with all their credits. An administrator may also give the ID of another "school". The
// optional "student_no" is a new number, for when a new classmate already has the student's.
func (s *Service) Move(ctx context.Context, c Correction) error {
	return s.editStudent(ctx, c, access.Coordinator, actionMove, func(tx *campaigns.EditTx, was model.Student) error {
		if err := editconflict.Check(ctx, SeatForm(was)); err != nil {
			return err
		}
		moved, err := c.destination(ctx, tx.Queries, was)
		if err != nil {
			return err
		}
		var check input.Checker
		moved.Class = normalize.TypedClass(&check, c.Form["class"])
		if number, hash := normalize.TypedNumber(&check, s.Keys, c.Form["student_no"]); number != "" {
			moved.Number, moved.NumberHash = number, hash
		}
		classes, err := tx.Classes(ctx, moved.SchoolID)
		if err != nil {
			return err
		}
		if class, found := classes.Find(moved.Class); found && moved.SchoolID == was.SchoolID && class.Label == was.Class {
			check.Fail("class", "correction_same_class")
		}
		tx.Reason = c.reason(&check)
		if err := check.Problems.Err(); err != nil {
			return err
		}
		if moved.SchoolID != was.SchoolID {
			if err := campaigns.RefuseIfFrozen(tx.Campaign, s.Now()); err != nil {
				return err
			}
		}
		if err := campaigns.RefuseIfClassesFrozen(tx.Campaign, s.Now()); err != nil {
			return err
		}
		if err := enrolment.Seat(ctx, tx.Tx, &moved); err != nil {
			for _, clash := range problem.All(err) {
				clash.Field = "student_no" // a namesake, too, is told apart by a number
			}
			return err
		}
		if err := rankings.HoldClasses(ctx, tx.Tx, tx.Campaign, s.Now(), moved); err != nil {
			return err
		}
		if err := tx.KeepPlaces(ctx, tx.Campaign, s.Now(), moved); err != nil {
			return err
		}
		tx.Detail = fmt.Sprintf("%s %s → %s %s", was.School, was.Class, moved.School, moved.Class)
		return tx.CorrectStudent(ctx, was, moved)
	})
}

// SeatForm returns the student's school and class, as the edit-conflict state of the form that moves them.
func SeatForm(student model.Student) editconflict.Values {
	return editconflict.Values{"school": strconv.FormatInt(student.SchoolID, 10), "class": student.Class}
}

// destination returns the student as they would be in the form's school.
func (c Correction) destination(ctx context.Context, q store.Queries, student model.Student) (model.Student, error) {
	if c.Form["school"] == "" {
		return student, nil
	}
	id, _ := strconv.ParseInt(c.Form["school"], 10, 64) // an invalid ID is 0, which no school has
	school, err := c.Actor.School(ctx, q, access.Coordinator, c.Campaign.ID, id)
	if problem.Is(err, problem.NotFound) {
		return student, problem.InField("school", "no_school")
	}
	if err != nil {
		return student, err
	}
	student.SchoolID, student.School = school.ID, school.Name
	return student, nil
}

// Disqualify takes a student off every board and out of every sum. Their ledger stays.
func (s *Service) Disqualify(ctx context.Context, c Correction) error {
	return s.setDisqualified(ctx, c, true, actionDisqualify)
}

// Reinstate undoes Disqualify.
func (s *Service) Reinstate(ctx context.Context, c Correction) error {
	return s.setDisqualified(ctx, c, false, actionReinstate)
}

func (s *Service) setDisqualified(ctx context.Context, c Correction, disqualified bool, action string) error {
	return s.editStudent(ctx, c, access.Administrator, action, func(tx *campaigns.EditTx, student model.Student) error {
		var check input.Checker
		tx.Reason = c.reason(&check)
		if err := check.Problems.Err(); err != nil {
			return err
		}
		switch {
		case student.Disqualified == disqualified:
			tx.SkipAudit = true
			return nil
		case disqualified:
			return tx.SetDisqualified(ctx, student.ID, true)
		default:
			return tx.Reinstate(ctx, student.ID)
		}
	})
}

// editStudent runs a change that affects where a student appears on the boards, and marks their scores for an update.
func (s *Service) editStudent(
	ctx context.Context, c Correction, least access.Role, action string, change func(*campaigns.EditTx, model.Student) error,
) error {
	if _, err := c.student(ctx, s.DB.Queries, least); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: c.Campaign.ID, Actor: c.Actor, Action: action}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		student, err := c.lockedStudent(ctx, tx.Tx, least)
		if err != nil {
			return err
		}
		tx.StudentID = student.ID
		if err := rankings.HoldClasses(ctx, tx.Tx, tx.Campaign, s.Now(), student); err != nil {
			return err
		}
		if err := change(tx, student); err != nil {
			return err
		}
		return tx.Edited(ctx, c.Campaign.ID, store.ScoresEdit(s.Now().UnixMilli(), student.ID))
	})
}
