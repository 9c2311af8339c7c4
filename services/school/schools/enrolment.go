package schools

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
)

const maxEnrolment = 1_000_000

// Enrolment is a school's size, with those of its classes and divisions for which a lock keeps vacant places.
type Enrolment struct {
	model.SchoolSize
	Kept      []model.ClassSize
	Divisions []KeptDivision
}

// KeptDivision is a school's part of a division, which has more places than students.
type KeptDivision struct {
	Name           string
	Places, Roster int64
}

func enrolmentOf(size model.SchoolSize, classes []model.ClassSize, divisions model.Divisions) Enrolment {
	e := Enrolment{SchoolSize: size}
	for _, class := range classes {
		if class.Kept.Total() > class.Enrolled {
			e.Kept = append(e.Kept, class)
		}
	}
	places, roster := size.Places(classes, divisions), model.GradesOf(classes, model.ClassSize.Students)
	for i, name := range divisions.Names() {
		kept := KeptDivision{Name: name, Places: places.In(divisions, i+1).Total(), Roster: roster.In(divisions, i+1).Total()}
		if kept.Places > kept.Roster {
			e.Divisions = append(e.Divisions, kept)
		}
	}
	return e
}

// Enrolments lists the sizes by which the boards divide.
func (s *Service) Enrolments(ctx context.Context, actor access.Actor, campaignID int64) ([]Enrolment, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	sizes, err := s.DB.SchoolSizes(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	classes, err := s.DB.ClassSizes(ctx, campaignID, math.MaxInt64, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	campaign, err := s.DB.Campaign(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	classesOf := map[int64][]model.ClassSize{}
	for _, class := range classes {
		classesOf[class.SchoolID] = append(classesOf[class.SchoolID], class)
	}
	enrolments := make([]Enrolment, len(sizes))
	for i, size := range sizes {
		enrolments[i] = enrolmentOf(size, classesOf[size.SchoolID], campaign.Divisions)
	}
	return enrolments, nil
}

// LockEnrolments locks the size of every school that has no locked size yet, or unlocks all sizes. While a size is locked, trimming
// the roster raises no average of the school, its classes or its divisions.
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
		classes, err := tx.ClassSizes(ctx, campaignID, math.MaxInt64, math.MaxInt64)
		if err != nil {
			return err
		}
		return tx.LockEnrolments(ctx, campaignID, classes)
	})
}

// SetEnrolment locks one school's size at the typed number, for every day. If that is empty, the school and its classes follow
// their rosters again.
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
		if int64(size) == locked {
			return nil // a figure that was locked from the roster keeps its days
		}
		return tx.LockEnrolment(ctx, school.ID, int64(size), nil)
	})
}

// EnrolmentForm returns the values of the form that edits a school's locked size.
func EnrolmentForm(locked int64) editconflict.Values {
	if locked == 0 {
		return editconflict.Values{"enrolment": ""}
	}
	return editconflict.Values{"enrolment": strconv.FormatInt(locked, 10)}
}
