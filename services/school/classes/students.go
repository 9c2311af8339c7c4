package classes

import (
	"context"
	"encoding/hex"
	"strings"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Newcomer is a student as a teacher typed them.
type Newcomer struct {
	Class, Number, Name string
	Namesakes           Namesakes
}

// Namesakes says what Add does if the class already has a student with the newcomer's name.
type Namesakes int

// The values of Namesakes.
const (
	NumberNamesakes Namesakes = iota // add the newcomer if they have a number
	AskOfNamesakes                   // refuse, so that the form can ask whether this is another child
	AddNamesakes                     // the user has confirmed that this is another child
)

// checkNewcomer refuses a number that a classmate has, and a namesake that the Namesakes choice doesn't allow.
func checkNewcomer(ctx context.Context, tx *store.Tx, student *model.Student, namesakes Namesakes) error {
	classmates, err := enrolment.Classmates(ctx, tx, student)
	if err != nil {
		return err
	}
	namesake, named := enrolment.Namesake(classmates, *student)
	if _, taken := enrolment.Holder(classmates, *student); taken {
		return problem.InField("student_no", "number_taken")
	}
	if named && (namesakes == AskOfNamesakes || namesakes == NumberNamesakes && student.Number == "") {
		return problem.InField("name", "class_namesake", "Name", strings.TrimSpace(namesake.Name+" "+namesake.Number))
	}
	return nil
}

// AddableClasses returns a school, and the labels of the classes that the actor can add a student to. A coordinator may also type a new
// label.
func (s *Service) AddableClasses(ctx context.Context, actor access.Actor, campaignID, schoolID int64) (model.School, []string, error) {
	school, students, err := s.inScope(ctx, actor, campaignID, schoolID)
	if err != nil {
		return school, nil, err
	}
	_, scope := actor.RoleIn(campaignID)
	names, err := s.classNames(ctx, schoolID, byClass(students), scope.Classes...)
	return school, names, err
}

// Add puts one student on the roster.
func (s *Service) Add(ctx context.Context, actor access.Actor, campaignID, schoolID int64, typed Newcomer) (model.Student, error) {
	school, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaignID, schoolID)
	if err != nil {
		return model.Student{}, err
	}
	if role, _ := actor.RoleIn(campaignID); role == access.Teacher { // teachers create no classes: an old label means the renamed class
		if _, _, err := s.inClass(ctx, actor, campaignID, schoolID, &typed.Class); err != nil {
			return model.Student{}, err
		}
	}
	var check input.Checker
	student := model.Student{
		CampaignID: campaignID, SchoolID: schoolID, EncryptedCode: s.Keys.Encrypt(secret.NewCode()),
		Class: normalize.TypedClass(&check, typed.Class), Name: normalize.TypedName(&check, typed.Name),
	}
	student.Number, student.NumberHash = normalize.TypedNumber(&check, s.Keys, typed.Number)
	if err := check.Problems.Err(); err != nil {
		return model.Student{}, err
	}
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "class_add_student"}
	err = s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) (err error) {
		if err := checkNewcomer(ctx, tx.Tx, &student, typed.Namesakes); err != nil {
			return err
		}
		// The class now has its stored spelling, which may not be the one that was granted.
		if err := requireClass(actor, school, student.Class); err != nil {
			return err
		}
		student.AddedAt, student.ArrivedOn = s.Now().UnixMilli(), tx.Campaign.Today(s.Now())
		if err := tx.AddStudents(ctx, []model.Student{student}); err != nil {
			return err
		}
		if student, err = tx.StudentByCode(ctx, student.EncryptedCode); err != nil {
			return err
		}
		tx.StudentID, tx.Detail = student.ID, place(student)
		return nil
	})
	return student, err
}

// Student returns a student in the actor's scope.
func (s *Service) Student(ctx context.Context, actor access.Actor, campaignID, id int64) (model.Student, error) {
	return actor.Student(ctx, s.DB.Queries, access.Teacher, campaignID, id)
}

// NameForm returns the values of the form that renames a student.
func NameForm(student model.Student) editconflict.Values {
	return editconflict.Values{"name": student.Name}
}

// CodeState is the edit-conflict state of the form that replaces a code. It stops a stale form from voiding a newly printed slip.
func CodeState(student model.Student) editconflict.Values {
	return editconflict.Values{"code": hex.EncodeToString(student.EncryptedCode)}
}

// Rename corrects a student's name, on the public boards too.
func (s *Service) Rename(ctx context.Context, actor access.Actor, campaignID, id int64, name string) error {
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "class_rename_student", AfterFinal: true}
	return s.editStudent(ctx, edit, id, func(tx *campaigns.EditTx, student model.Student) error {
		if err := editconflict.Check(ctx, NameForm(student)); err != nil {
			return err
		}
		var check input.Checker
		was := student
		student.Name = normalize.TypedName(&check, name)
		if err := check.Problems.Err(); err != nil {
			return err
		}
		if err := enrolment.Seat(ctx, tx.Tx, &student); err != nil {
			return err
		}
		return tx.CorrectStudent(ctx, was, student)
	})
}

// NumberForm returns the values of the form that changes a student's number.
func NumberForm(student model.Student) editconflict.Values {
	return editconflict.Values{"student_no": student.Number}
}

// Renumber changes or removes a student's number. If a classmate has the new number and swap is set, the two exchange numbers.
func (s *Service) Renumber(ctx context.Context, actor access.Actor, campaignID, id int64, number string, swap bool) error {
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "class_renumber_student", AfterFinal: true, KeepRevision: true}
	return s.editStudent(ctx, edit, id, func(tx *campaigns.EditTx, was model.Student) error {
		if err := editconflict.Check(ctx, NumberForm(was)); err != nil {
			return err
		}
		var check input.Checker
		student := was
		student.Number, student.NumberHash = normalize.TypedNumber(&check, s.Keys, number)
		if err := check.Problems.Err(); err != nil {
			return err
		}
		if student.Number == was.Number && student.NumberHash == "" {
			return nil // unchanged: a masked national ID is posted back as it was shown
		}
		classmates, err := enrolment.Classmates(ctx, tx.Tx, &student)
		if err != nil {
			return err
		}
		if holder, taken := enrolment.Holder(classmates, student); taken {
			if !swap {
				return problem.InField("student_no", "class_number_held", "Name", holder.Name)
			}
			swapped := holder
			swapped.Number, swapped.NumberHash = was.Number, was.NumberHash
			entry := actor.StudentAuditEntry(s.Now(), "class_renumber_student", holder, place(holder))
			if err := tx.CorrectStudent(ctx, holder, swapped); err != nil {
				return err
			}
			if err := tx.Audit(ctx, entry); err != nil {
				return err
			}
		}
		return tx.CorrectStudent(ctx, was, student)
	})
}

// ReissueCode replaces a student's code, and signs out every device that used the old one.
func (s *Service) ReissueCode(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: "class_reissue_code", AfterFinal: true, KeepRevision: true}
	return s.editStudent(ctx, edit, id, func(tx *campaigns.EditTx, student model.Student) error {
		if err := editconflict.Check(ctx, CodeState(student)); err != nil {
			return err
		}
		return tx.ReplaceCode(ctx, student.ID, s.Keys.Encrypt(secret.NewCode()))
	})
}

// editStudent edits a student in the actor's scope. It reads the student again under the campaign's lock, so that a concurrent move is
// neither missed nor undone.
func (s *Service) editStudent(
	ctx context.Context, edit campaigns.Edit, id int64, change func(*campaigns.EditTx, model.Student) error,
) error {
	if _, err := s.Student(ctx, edit.Actor, edit.CampaignID, id); err != nil {
		return err
	}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		student, err := edit.Actor.Student(ctx, tx.Queries, access.Teacher, edit.CampaignID, id)
		if err != nil {
			return err
		}
		tx.StudentID, tx.Detail = student.ID, place(student)
		return change(tx, student)
	})
}

// place names a student's school and class for the audit log.
func place(student model.Student) string { return student.School + " " + student.Class }
