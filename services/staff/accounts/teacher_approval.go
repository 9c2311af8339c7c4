package accounts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// WaitingTeacher is a request as the coordinator sees it.
type WaitingTeacher struct {
	model.TeacherRequest
	Obstacle  *problem.Problem // why it can't be approved, or nil
	Contested bool             // another request names the same account
}

// WaitingTeachers lists a school's unanswered requests, with their classes' present labels.
func (s *Service) WaitingTeachers(ctx context.Context, actor access.Actor, campaignID, schoolID int64) ([]WaitingTeacher, error) {
	if _, err := actor.School(ctx, s.DB.Queries, access.Coordinator, campaignID, schoolID); err != nil {
		return nil, err
	}
	requests, err := s.DB.WaitingTeachers(ctx, schoolID, s.Now())
	if err != nil {
		return nil, fmt.Errorf("listing the requests: %w", err)
	}
	known, err := s.DB.Classes(ctx, schoolID)
	if err != nil {
		return nil, fmt.Errorf("listing classes: %w", err)
	}
	asks := map[string]int{}
	for _, request := range requests {
		asks[request.Login]++
	}
	waiting := make([]WaitingTeacher, len(requests))
	for i, request := range requests {
		request.Classes = presentLabels(known, request.Classes)
		waiting[i] = WaitingTeacher{TeacherRequest: request, Contested: asks[request.Login] > 1}
		if err := s.checkAsker(ctx, s.DB.Queries, request); err != nil && !errors.As(err, &waiting[i].Obstacle) {
			return nil, err
		}
	}
	return waiting, nil
}

// presentLabels follows classes that were renamed, merged or first imported after they were asked for.
func presentLabels(known model.Classes, asked []string) (labels []string) {
	for _, label := range asked {
		if class, found := known.Follow(label); found {
			label = class.Label
		}
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

// checkAsker refuses a request whose approval would hand the asker an account, or hand the classes to someone who didn't ask.
func (s *Service) checkAsker(ctx context.Context, q store.Queries, request model.TeacherRequest) error {
	person, err := PersonByLogin(ctx, q, request.Login)
	switch {
	case err != nil:
		return err
	case request.StaffID == 0 && !person.exists():
		return nil
	case request.StaffID == 0 && person.Invited:
		return problem.New(problem.Conflict, "asker_invited")
	case request.StaffID == 0:
		return problem.New(problem.Conflict, "asker_has_account")
	case request.StaffID != person.ID:
		return problem.New(problem.Conflict, "asker_changed")
	}
	fingerprint, err := s.passwordFingerprint(ctx, q, person.ID)
	if err == nil && fingerprint != request.Credential {
		return problem.New(problem.Conflict, "asker_changed")
	}
	return err
}

// answerTeacher runs work on a waiting request of a school that the actor manages, and stores the outcome.
func (s *Service) answerTeacher(
	ctx context.Context, actor access.Actor, campaignID, schoolID, id int64, outcome model.RequestState,
	work func(*store.Tx, model.School, model.TeacherRequest) error,
) error {
	return s.write(ctx, func(tx *store.Tx) error {
		school, err := actor.School(ctx, tx.Queries, access.Coordinator, campaignID, schoolID)
		if err != nil {
			return err
		}
		request, err := tx.TeacherRequest(ctx, schoolID, id, s.Now())
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("loading the request: %w", err)
		}
		if request.State != model.RequestWaiting {
			return problem.New(problem.NotFound, "teacher_request_gone")
		}
		if err := work(tx, school, request); err != nil {
			return err
		}
		return tx.AnswerTeacherRequest(ctx, id, outcome)
	})
}

// DeclineTeacher refuses a request. The log names nobody, since what a stranger typed must go with their request.
func (s *Service) DeclineTeacher(ctx context.Context, actor access.Actor, campaignID, schoolID, id int64) error {
	return s.answerTeacher(ctx, actor, campaignID, schoolID, id, model.RequestDeclined,
		func(tx *store.Tx, school model.School, _ model.TeacherRequest) error {
			return tx.Audit(ctx, actor.AuditEntry(s.Now(), "teacher_decline", campaignID, school.Name))
		})
}

// ApproveTeacher gives the asker their classes, and an account if they had none. The handover matters only if it is Voided.
func (s *Service) ApproveTeacher(ctx context.Context, actor access.Actor, campaignID, schoolID, id int64) (handover Handover, err error) {
	err = s.answerTeacher(ctx, actor, campaignID, schoolID, id, model.RequestApproved,
		func(tx *store.Tx, school model.School, request model.TeacherRequest) error {
			handover, err = s.approveTeacher(ctx, tx, actor, school, request)
			return err
		})
	return handover, err
}

func (s *Service) approveTeacher(
	ctx context.Context, tx *store.Tx, actor access.Actor, school model.School, request model.TeacherRequest,
) (handover Handover, err error) {
	if err := s.checkAsker(ctx, tx.Queries, request); err != nil {
		return handover, err
	}
	known, err := tx.Classes(ctx, school.ID)
	if err != nil {
		return handover, fmt.Errorf("listing classes: %w", err)
	}
	classes := presentLabels(known, request.Classes)
	role := newSchoolRole(ctx, tx, request.Login, school, classes)
	if role.asked = true; request.StaffID == 0 {
		err = s.openAskersAccount(ctx, tx, actor, role, request.Credential)
	} else {
		handover, err = s.invite(ctx, tx, actor, role)
	}
	if err != nil {
		return handover, err
	}
	if err := tx.NameUnnamedStaff(ctx, school.ID, request.Login, request.Name); err != nil {
		return handover, fmt.Errorf("storing the name: %w", err)
	}
	detail := roleDetail(request.Login, school.Name, classes...)
	return handover, tx.Audit(ctx, actor.AuditEntry(s.Now(), "teacher_approve", school.CampaignID, detail))
}

// openAskersAccount makes an account with the password that came with a request. No later invitation trusts that password.
func (s *Service) openAskersAccount(ctx context.Context, tx *store.Tx, actor access.Actor, role newRole, passwordHash string) error {
	if _, _, err := s.giveRole(ctx, tx, actor, role); err != nil {
		return err
	}
	staff, err := tx.SaveStaff(ctx, role.mail.Email, passwordHash, false)
	if err != nil {
		return fmt.Errorf("storing the password: %w", err)
	}
	if err := tx.NoteLinkMaker(ctx, staff.ID, model.ChosenWhenAsking); err != nil {
		return fmt.Errorf("noting who chose the password: %w", err)
	}
	return s.RateLimits.Forget(ctx, tx, triesPerAccount, staff.Login) // they may have tried to sign in while they waited
}
