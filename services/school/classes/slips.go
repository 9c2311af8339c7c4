package classes

import (
	"context"
	"errors"
	"fmt"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// maxSlips is 500 sheets, about as much as a browser's print preview can take.
const maxSlips = 5000

// Slip is what one child needs to sign in.
type Slip struct {
	model.Student
	Code secret.Code
}

// Printing chooses slips: those of a school that the actor may see, unless it names a class or a student.
type Printing struct {
	SchoolID  int64
	Class     *string
	StudentID int64
}

// Slips returns slips class by class. They reveal codes, so each call is audited like an export.
func (s *Service) Slips(ctx context.Context, actor access.Actor, campaignID int64, printing Printing) ([][]Slip, error) {
	students, err := s.toPrint(ctx, actor, campaignID, printing)
	switch {
	case err != nil || len(students) == 0:
		return nil, err
	case len(students) > maxSlips:
		return nil, problem.New(problem.Invalid, "slips_too_many", "Max", maxSlips)
	}
	var slips [][]Slip
	members := byClass(students)
	names, err := s.classNames(ctx, students[0].SchoolID, members)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		class := make([]Slip, len(members[name]))
		for i, student := range members[name] {
			class[i] = Slip{Student: student, Code: s.Keys.Decrypt(student.EncryptedCode)}
		}
		slips = append(slips, class)
	}
	where := students[0].School
	if len(slips) == 1 {
		where = place(students[0])
	}
	entry := actor.AuditEntry(s.Now(), "export_slips", campaignID, fmt.Sprintf("%s × %d", where, len(students)))
	entry.StudentID = printing.StudentID
	if printing.StudentID != 0 {
		names = nil // one slip isn't the class's
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.MarkSlipsPrinted(ctx, students[0].SchoolID, names...), tx.Audit(ctx, entry))
	})
	if err != nil {
		return nil, err
	}
	return slips, nil
}

func (s *Service) toPrint(ctx context.Context, actor access.Actor, campaignID int64, printing Printing) ([]model.Student, error) {
	switch {
	case printing.StudentID != 0:
		if _, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaignID, printing.SchoolID); err != nil {
			return nil, err
		}
		student, err := s.Student(ctx, actor, campaignID, printing.StudentID)
		if err == nil && student.SchoolID != printing.SchoolID {
			err = problem.New(problem.NotFound, "no_student")
		}
		return []model.Student{student}, err
	case printing.Class != nil:
		class := *printing.Class
		_, students, err := s.inClass(ctx, actor, campaignID, printing.SchoolID, &class)
		return students, err
	default:
		_, students, err := s.inScope(ctx, actor, campaignID, printing.SchoolID)
		return students, err
	}
}
