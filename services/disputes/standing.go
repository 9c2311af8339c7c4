package disputes

import (
	"context"
	"fmt"
	"strconv"

	"daka/services/access"
	"daka/services/campaigns"
	"daka/services/input"
	"daka/services/problem"
	"daka/services/rosters"
	"daka/services/spelling"
	"daka/services/stale"
	"daka/services/store"
)

// Move puts a student in another "class", with all their credits. An administrator may also give
// the id of another "school". A "student_no" replaces one that a new classmate already has.
func (s *Service) Move(ctx context.Context, c Correction) error {
	return s.changeStanding(ctx, c, access.Coordinator, func(tx *store.Tx, was store.Student) error {
		if err := stale.Check(ctx, SeatForm(was)); err != nil {
			return err
		}
		moved, err := c.destination(ctx, tx.Queries, was)
		if err != nil {
			return err
		}
		var check input.Checker
		moved.Class = spelling.TypedClass(&check, c.Form["class"])
		if number, hash := spelling.TypedNumber(&check, s.Keys, c.Form["student_no"]); number != "" {
			moved.Number, moved.NumberHash = number, hash
		}
		classes, err := tx.Classes(ctx, moved.SchoolID)
		if err != nil {
			return err
		}
		if class, found := classes.Find(moved.Class); found && moved.SchoolID == was.SchoolID && class.Label == was.Class {
			check.Fail("class", "correction_same_class")
		}
		reason := c.reason(&check)
		if err := check.Problems.Err(); err != nil {
			return err
		}
		if moved.SchoolID != was.SchoolID {
			if err := campaigns.AmendUnlessFrozen(ctx, tx, c.Campaign.ID, s.Now()); err != nil {
				return err
			}
		}
		if err := campaigns.RefuseIfClassesFrozen(c.Campaign, s.Now()); err != nil {
			return err
		}
		if err := rosters.Seat(ctx, tx, &moved); err != nil {
			for _, clash := range problem.All(err) {
				clash.Field = "student_no" // a namesake, too, is told apart by a number
			}
			return err
		}
		if err := tx.CorrectStudent(ctx, was, moved); err != nil {
			return err
		}
		detail := fmt.Sprintf("%s %s → %s %s", was.School, was.Class, moved.School, moved.Class)
		return tx.AuditWithReason(ctx, c.Actor.DidTo(s.Now(), actionMove, was, detail), reason)
	})
}

// SeatForm returns what a move would replace.
func SeatForm(student store.Student) stale.Values {
	return stale.Values{"school": strconv.FormatInt(student.SchoolID, 10), "class": student.Class}
}

// destination returns the student as they would be in the form's school.
func (c Correction) destination(ctx context.Context, q store.Queries, student store.Student) (store.Student, error) {
	if c.Form["school"] == "" {
		return student, nil
	}
	id, _ := strconv.ParseInt(c.Form["school"], 10, 64) // what isn't a number is no school's id
	school, err := c.Actor.School(ctx, q, access.Coordinator, c.Campaign.ID, id)
	if problem.Is(err, problem.NotFound) {
		return student, problem.InField("school", "no_school")
	}
	student.SchoolID, student.School = school.ID, school.Name
	return student, err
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
	return s.changeStanding(ctx, c, access.Administrator, func(tx *store.Tx, student store.Student) error {
		var check input.Checker
		reason := c.reason(&check)
		if err := check.Problems.Err(); err != nil || student.Disqualified == disqualified {
			return err
		}
		var err error
		if disqualified {
			err = tx.SetDisqualified(ctx, student.ID, true)
		} else {
			err = tx.Reinstate(ctx, student.ID)
		}
		if err != nil {
			return err
		}
		return tx.AuditWithReason(ctx, c.Actor.DidTo(s.Now(), action, student, ""), reason)
	})
}

// changeStanding changes where a student stands on the boards, and has the public pages follow.
func (s *Service) changeStanding(
	ctx context.Context, c Correction, least access.Role, change func(*store.Tx, store.Student) error,
) error {
	if _, err := c.student(ctx, s.DB.Queries, least); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		// This locks the campaign, which comes before any student.
		if _, err := campaigns.Amend(ctx, tx, c.Campaign.ID); err != nil {
			return err
		}
		student, err := c.lockedStudent(ctx, tx, least)
		if err != nil {
			return err
		}
		if err := change(tx, student); err != nil {
			return err
		}
		return tx.Edited(ctx, c.Campaign.ID, store.StandingsEdit(s.Now().UnixMilli(), student.ID))
	})
}
