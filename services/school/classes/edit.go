package classes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const maxClassNumber = 9999

// SchoolClasses is a school with its classes.
type SchoolClasses struct {
	School  model.School
	Classes model.Classes
}

// List lists a school's classes for its coordinator.
func (s *Service) List(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (SchoolClasses, error) {
	return classesOf(ctx, s.DB.Queries, actor, campaignID, schoolID)
}

func classesOf(ctx context.Context, q store.Queries, actor access.Actor, campaignID, schoolID int64) (SchoolClasses, error) {
	school, err := actor.School(ctx, q, access.Coordinator, campaignID, schoolID)
	if err != nil {
		return SchoolClasses{}, err
	}
	classes, err := q.Classes(ctx, schoolID)
	if err != nil {
		return SchoolClasses{}, fmt.Errorf("listing the classes: %w", err)
	}
	return SchoolClasses{School: school, Classes: classes}, nil
}

// Class returns the class with the given ID.
func (all SchoolClasses) Class(id int64) (model.Class, error) {
	if at := slices.IndexFunc(all.Classes, func(class model.Class) bool { return class.ID == id }); at >= 0 {
		return all.Classes[at], nil
	}
	return model.Class{}, problem.New(problem.NotFound, "no_class")
}

// Ungraded lists the labelled classes whose grade is unknown.
func (all SchoolClasses) Ungraded() model.Classes {
	return slices.DeleteFunc(slices.Clone(all.Classes), func(class model.Class) bool { return class.Grade != 0 || class.Label == "" })
}

// Twins lists the pairs of classes whose labels differ only in spelling, each pair with the smaller class first.
func (all SchoolClasses) Twins() (pairs [][2]model.Class) {
	for _, class := range all.Classes {
		largest := slices.MaxFunc(all.Classes.Twins(class), func(a, b model.Class) int { return cmp.Compare(a.Students, b.Students) })
		if largest.ID != class.ID {
			pairs = append(pairs, [2]model.Class{class, largest})
		}
	}
	return pairs
}

// ClassForm returns the values of the form that edits a class.
func ClassForm(class model.Class) editconflict.Values {
	form := editconflict.Values{"class": class.Label}
	if !class.StatesGrade() {
		form["grade"], form["number"] = FormatNumber(class.Grade), FormatNumber(class.Number)
	}
	return form
}

// FormatNumber formats a grade or a class number for a form. Zero means unknown, and gives an empty field.
func FormatNumber(number int) string {
	if number == 0 {
		return ""
	}
	return strconv.Itoa(number)
}

func readOptionalNumber(check *input.Checker, form map[string]string, field string, most int) int {
	if input.Tidy(form[field]) == "" {
		return 0
	}
	return check.Number(field, form[field], 1, most)
}

// UpdateClass saves the form's "class" as the label and, unless the label states a grade, its "grade" and "number". The class keeps
// its students and teachers.
func (s *Service) UpdateClass(ctx context.Context, actor access.Actor, campaignID, schoolID, id int64, form map[string]string) error {
	return s.changeClasses(ctx, actor, campaignID, schoolID, "class_update", func(tx *campaigns.EditTx, all SchoolClasses) error {
		was, err := all.Class(id)
		if err != nil {
			return err
		}
		if err := editconflict.Check(ctx, ClassForm(was)); err != nil {
			return err
		}
		var check input.Checker
		class := was
		class.Label = normalize.TypedClass(&check, form["class"])
		read := normalize.ParseClass(class.Label)
		switch _, asked := form["grade"]; {
		case read.Grade != 0:
			class.Grade, class.Number = read.Grade, read.Number
		case asked:
			class.Grade = readOptionalNumber(&check, form, "grade", normalize.LastGrade)
			class.Number = readOptionalNumber(&check, form, "number", maxClassNumber)
		}
		others := slices.DeleteFunc(all.Classes, func(other model.Class) bool { return other.ID == id })
		if other, taken := others.Find(class.Label); taken && class.Label != was.Label {
			check.Fail("class", "class_label_taken", "Class", other.Label)
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		tx.Detail = all.School.Name + " " + describe(was) + " → " + describe(class)
		if err := refuseLockedRegrade(ctx, tx.Queries, actor, tx.Campaign.Divisions, was, class.Grade); err != nil {
			return err
		}
		return s.saveClass(ctx, tx, class, was.Grade)
	})
}

// saveClass saves a class, and has the boards regrouped if its new grade is in another division.
func (s *Service) saveClass(ctx context.Context, tx *campaigns.EditTx, class model.Class, formerGrade int) error {
	campaign, was := tx.Campaign, class
	was.Grade = formerGrade
	if err := tx.RegradePlaces(ctx, campaign, s.Now(), was, class.Grade); err != nil {
		return err
	}
	if campaign.Divisions.Of(class.Grade) == campaign.Divisions.Of(formerGrade) {
		return tx.SaveClass(ctx, class)
	}
	if err := campaigns.RefuseIfClassesFrozen(campaign, s.Now()); err != nil {
		return err
	}
	if err := tx.SaveClass(ctx, class); err != nil {
		return err
	}
	return tx.Edited(ctx, campaign.ID, store.GroupingEdit(s.Now().UnixMilli(), class.SchoolID, class.ID))
}

func describe(class model.Class) string {
	if class.Grade == 0 || normalize.ParseClass(class.Label).Grade != 0 {
		return class.Label
	}
	return fmt.Sprintf("%s (%d-%d)", class.Label, class.Grade, class.Number)
}

// GradeFields returns the names of the form fields from which ConfirmGrades reads a class's grade and number.
func GradeFields(class model.Class) (grade, number string) {
	return fmt.Sprint("grade_", class.ID), fmt.Sprint("number_", class.ID)
}

// ConfirmGrades saves the grades that the form gives for a school's ungraded classes.
func (s *Service) ConfirmGrades(ctx context.Context, actor access.Actor, campaignID, schoolID int64, form map[string]string) error {
	return s.changeClasses(ctx, actor, campaignID, schoolID, "class_grades", func(tx *campaigns.EditTx, all SchoolClasses) error {
		var check input.Checker
		var confirmed []string
		for _, class := range all.Ungraded() {
			gradeField, numberField := GradeFields(class)
			if class.Grade = readOptionalNumber(&check, form, gradeField, normalize.LastGrade); class.Grade == 0 {
				continue
			}
			if class.Number = readOptionalNumber(&check, form, numberField, maxClassNumber); len(check.Problems) > 0 {
				continue
			}
			confirmed = append(confirmed, describe(class))
			if err := s.saveClass(ctx, tx, class, 0); err != nil {
				return err
			}
		}
		if len(confirmed) == 0 && len(check.Problems) == 0 {
			return problem.New(problem.Invalid, "class_no_grade_given")
		}
		tx.Detail = all.School.Name + " " + strings.Join(confirmed, ", ")
		return check.Problems.Err()
	})
}

// changeClasses runs work on a school's classes, as a roster edit by its coordinator or an administrator.
func (s *Service) changeClasses(
	ctx context.Context, actor access.Actor, campaignID, schoolID int64, action string, work func(*campaigns.EditTx, SchoolClasses) error,
) error {
	if _, err := actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, schoolID); err != nil {
		return err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: action, Roster: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		all, err := classesOf(ctx, tx.Queries, actor, campaignID, schoolID)
		if err != nil {
			return err
		}
		return work(tx, all)
	})
}
