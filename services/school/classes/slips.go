package classes

import (
	"context"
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

// SlipSelection selects slips to print: those of one student, of one class, or else of all of the school that the actor may see.
type SlipSelection struct {
	SchoolID  int64
	Class     *string
	StudentID int64
}

// Slips returns slips class by class. They reveal codes, so each call is audited like an export.
func (s *Service) Slips(ctx context.Context, actor access.Actor, campaignID int64, printing SlipSelection) ([][]Slip, error) {
	students, err := s.toPrint(ctx, actor, campaignID, printing)
	switch {
	case err != nil:
		return nil, err
	case len(students) == 0:
		return nil, nil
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
		names = nil // printing one slip doesn't mark the class as printed
	}
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.MarkSlipsPrinted(ctx, students[0].SchoolID, names...); err != nil {
			return fmt.Errorf("marking the slips as printed: %w", err)
		}
		return tx.Audit(ctx, entry)
	})
	if err != nil {
		return nil, err
	}
	return slips, nil
}

func (s *Service) toPrint(ctx context.Context, actor access.Actor, campaignID int64, printing SlipSelection) ([]model.Student, error) {
	switch {
	case printing.StudentID != 0:
		if _, err := actor.School(ctx, s.DB.Queries, access.Teacher, campaignID, printing.SchoolID); err != nil {
			return nil, err
		}
		student, err := s.Student(ctx, actor, campaignID, printing.StudentID)
		if err != nil {
			return nil, err
		}
		if student.SchoolID != printing.SchoolID {
			return nil, problem.New(problem.NotFound, "no_student")
		}
		return []model.Student{student}, nil
	case printing.Class != nil:
		class := *printing.Class
		_, students, err := s.inClass(ctx, actor, campaignID, printing.SchoolID, &class)
		return students, err
	default:
		_, students, err := s.inScope(ctx, actor, campaignID, printing.SchoolID)
		return students, err
	}
}
