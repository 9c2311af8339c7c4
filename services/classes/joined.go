package classes

import (
	"cmp"
	"context"
	"slices"

	"daka/services/access"
	"daka/services/problem"
	"daka/services/rewards"
	"daka/services/store"
)

// Joined lists those who came by a join link, the newest first. School 0 means the actor's whole scope.
func (s *Service) Joined(
	ctx context.Context, actor access.Actor, campaignID, schoolID int64, page int,
) (store.Paged[store.Student], error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return store.Paged[store.Student]{}, err
	}
	if schoolID = cmp.Or(schoolID, scope.SchoolID); schoolID == 0 {
		return s.DB.JoinedStudents(ctx, campaignID, page)
	}
	_, students, err := s.inScope(ctx, actor, campaignID, schoolID)
	students = slices.DeleteFunc(students, func(student store.Student) bool { return student.JoinedAt == 0 })
	slices.SortFunc(students, func(a, b store.Student) int {
		return cmp.Or(cmp.Compare(b.JoinedAt, a.JoinedAt), cmp.Compare(b.ID, a.ID))
	})
	return store.PageOf(students, page), err
}

// Removable returns a student that Remove would take.
func (s *Service) Removable(ctx context.Context, actor access.Actor, campaignID, id int64) (store.Student, error) {
	student, err := s.Student(ctx, actor, campaignID, id)
	if err != nil {
		return student, err
	}
	return student, requireJoined(student)
}

// Remove deletes a student who came by a join link, with their check-ins.
func (s *Service) Remove(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	return s.change(ctx, actor, campaignID, id, "class_remove_joined", func(tx *store.Tx, student store.Student) error {
		if err := requireJoined(student); err != nil {
			return err
		}
		if err := rewards.Release(ctx, tx, student, s.Now()); err != nil {
			return err
		}
		return tx.DeleteStudent(ctx, student, s.Now().UnixMilli())
	})
}

func requireJoined(student store.Student) error {
	if student.JoinedAt == 0 {
		return problem.New(problem.Conflict, "joined_only")
	}
	return nil
}
