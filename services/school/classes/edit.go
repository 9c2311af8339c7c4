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

func classesOf(ctx context.Context, q store.Queries, actor access.Actor, campaignID, schoolID int64) (all SchoolClasses, err error) {
	if all.School, err = actor.School(ctx, q, access.Coordinator, campaignID, schoolID); err == nil {
		all.Classes, err = q.Classes(ctx, schoolID)
	}
	return all, err
}

// Class finds one of the classes.
func (all SchoolClasses) Class(id int64) (model.Class, error) {
	if at := slices.IndexFunc(all.Classes, func(class model.Class) bool { return class.ID == id }); at >= 0 {
		return all.Classes[at], nil
	}
	return model.Class{}, problem.New(problem.NotFound, "no_class")
}

// Ungraded lists the classes whose grade nobody has given.
func (all SchoolClasses) Ungraded() model.Classes {
	return slices.DeleteFunc(slices.Clone(all.Classes), func(class model.Class) bool { return class.Grade != 0 || class.Label == "" })
}

// Twins lists the pairs of classes that differ only in spelling, each with the smaller first.
func (all SchoolClasses) Twins() (pairs [][2]model.Class) {
	for _, class := range all.Classes {
		largest := slices.MaxFunc(all.Classes.Twins(class), func(a, b model.Class) int { return cmp.Compare(a.Students, b.Students) })
		if largest.ID != class.ID {
			pairs = append(pairs, [2]model.Class{class, largest})
		}
	}
	return pairs
}

// ClassForm returns a class for editing.
func ClassForm(class model.Class) editconflict.Values {
	form := editconflict.Values{"class": class.Label}
	if !class.StatesGrade() {
		form["grade"], form["number"] = Figure(class.Grade), Figure(class.Number)
	}
	return form
}

// Figure writes a grade or a class's number for a form.
func Figure(number int) string {
	if number == 0 {
		return ""
	}
	return strconv.Itoa(number)
}

func readFigure(check *input.Checker, form map[string]string, field string, most int) int {
	if input.Tidy(form[field]) == "" {
		return 0
	}
	return check.Number(field, form[field], 1, most)
}

// UpdateClass stores the label "class" and, unless that states a grade, "grade" and "number". Students and teachers follow it.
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
			class.Grade = readFigure(&check, form, "grade", normalize.LastGrade)
			class.Number = readFigure(&check, form, "number", maxClassNumber)
		}
		others := slices.DeleteFunc(all.Classes, func(other model.Class) bool { return other.ID == id })
		if other, taken := others.Find(class.Label); taken && class.Label != was.Label {
			check.Fail("class", "class_label_taken", "Class", other.Label)
		}
		if err := check.Problems.Err(); err != nil {
			return err
		}
		tx.Detail = all.School.Name + " " + describe(was) + " → " + describe(class)
		return s.saveClass(ctx, tx, class, was.Grade)
	})
}

// saveClass has the boards follow a class whose new grade lies in another division.
func (s *Service) saveClass(ctx context.Context, tx *campaigns.EditTx, class model.Class, formerGrade int) error {
	campaign := tx.Campaign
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

// GradeFields names the fields in which ConfirmGrades looks for a class's grade and number.
func GradeFields(class model.Class) (grade, number string) {
	return fmt.Sprint("grade_", class.ID), fmt.Sprint("number_", class.ID)
}

// ConfirmGrades gives grades to those of a school's classes that still have none.
func (s *Service) ConfirmGrades(ctx context.Context, actor access.Actor, campaignID, schoolID int64, form map[string]string) error {
	return s.changeClasses(ctx, actor, campaignID, schoolID, "class_grades", func(tx *campaigns.EditTx, all SchoolClasses) error {
		var check input.Checker
		var confirmed []string
		for _, class := range all.Ungraded() {
			gradeField, numberField := GradeFields(class)
			if class.Grade = readFigure(&check, form, gradeField, normalize.LastGrade); class.Grade == 0 {
				continue
			}
			if class.Number = readFigure(&check, form, numberField, maxClassNumber); len(check.Problems) > 0 {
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
