package joinrequests

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/activity/admissions"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Tick is a request that staff ticked, with the Case.Digest that their page showed.
type Tick struct {
	RequestID int64
	Seen      confirm.Digest
}

// ApproveTicked approves each ticked request in a transaction of its own, and counts them. It passes over any that is no longer as the
// page showed it, or that must be approved singly.
func (s *Service) ApproveTicked(ctx context.Context, actor access.Actor, campaignID int64, ticks []Tick) (approved int, err error) {
	if len(ticks) == 0 {
		return 0, problem.New(problem.Invalid, "requests_none_ticked")
	}
	for _, tick := range ticks {
		err := s.decide(ctx, actor, campaignID, tick.RequestID, Choice{}, "request_approve", func(tx *campaigns.EditTx, c Case) error {
			if !c.Plain() || c.Digest() != tick.Seen {
				return confirm.ErrChanged
			}
			return s.admit(ctx, tx, actor, c)
		})
		switch {
		case err == nil:
			approved++
		case !confirm.Needed(err) && !problem.Is(err, problem.NotFound):
			return approved, err
		}
	}
	return approved, nil
}

// Approve lets a request's phone in, to the child whom Review showed for the choice.
func (s *Service) Approve(ctx context.Context, actor access.Actor, campaignID, id int64, choice Choice, answer confirm.Answer) error {
	return s.decide(ctx, actor, campaignID, id, choice, "request_approve", func(tx *campaigns.EditTx, c Case) error {
		if err := answer.Check(c.Digest()); err != nil {
			return err
		}
		if !c.Decided() {
			return problem.New(problem.Invalid, "request_choose_child")
		}
		// A merger can bring equal digits together, and they then prove nothing.
		if slices.ContainsFunc(c.Rivals, func(rival enrolment.Request) bool { return rival.Digits == c.Digits }) {
			return problem.New(problem.Conflict, "request_same_digits")
		}
		return s.admit(ctx, tx, actor, c)
	})
}

// Decline refuses a request, and deletes its taps.
func (s *Service) Decline(ctx context.Context, actor access.Actor, campaignID, id int64) error {
	return s.decide(ctx, actor, campaignID, id, Choice{}, "request_decline", func(tx *campaigns.EditTx, c Case) error {
		if err := tx.DropWaitingTaps(ctx, id); err != nil {
			return fmt.Errorf("deleting the waiting taps: %w", err)
		}
		c.State = model.RequestDeclined
		return tx.DecideJoinRequest(ctx, c.JoinRequest)
	})
}

// Redirect moves a request whose class the school doesn't have to one that it has, and so to that class's teacher.
func (s *Service) Redirect(ctx context.Context, actor access.Actor, campaignID, id int64, label string) error {
	if _, err := actor.Require(access.Coordinator, campaignID); err != nil {
		return err
	}
	return s.decide(ctx, actor, campaignID, id, Choice{}, "request_redirect", func(tx *campaigns.EditTx, c Case) error {
		labels, err := tx.KnownClasses(ctx, c.SchoolID)
		switch {
		case err != nil:
			return fmt.Errorf("loading the classes: %w", err)
		case !c.NoClass:
			return confirm.ErrChanged
		case label == "" || !slices.Contains(labels, label):
			return problem.InField("request_class", "no_class")
		}
		tx.Detail += " → " + label
		return tx.SetRequestClass(ctx, id, label)
	})
}

// decide runs change on a waiting request's case, as it is under the locks of the campaign and the request.
func (s *Service) decide(
	ctx context.Context, actor access.Actor, campaignID, id int64, choice Choice, action string, change func(*campaigns.EditTx, Case) error,
) error {
	if _, err := actor.Require(access.Teacher, campaignID); err != nil {
		return err
	}
	// Final results allow it, since a family that has lost its code still needs its certificate, and may want its data deleted.
	edit := campaigns.Edit{CampaignID: campaignID, Actor: actor, Action: action, AfterFinal: true, KeepRevision: true}
	return s.Editor.Edit(ctx, edit, func(tx *campaigns.EditTx) error {
		if err := campaigns.RefuseIfPurged(tx.Campaign); err != nil {
			return err
		}
		if _, err := tx.LockJoinRequest(ctx, id); err != nil && !errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("locking the request: %w", err)
		}
		review, err := s.review(ctx, tx.Queries, actor, campaignID, id, choice)
		if err != nil {
			return err
		}
		if review.Child.ID != 0 {
			// A sign-in, or an approval in another campaign, doesn't take this campaign's lock.
			if _, err := tx.LockStudents(ctx, review.Child.ID); err != nil {
				return fmt.Errorf("locking the student: %w", err)
			}
			if err := tx.LockChild(ctx, review.Child.ChildID); err != nil {
				return fmt.Errorf("locking the child: %w", err)
			}
			if review, err = s.review(ctx, tx.Queries, actor, campaignID, id, choice); err != nil {
				return err
			}
		}
		tx.Detail = review.School.Name + " #" + review.Digits
		if !review.NoClass { // a label that a family typed could be anything, even the child's name
			tx.Detail = review.School.Name + " " + review.Class + " #" + review.Digits
		}
		return change(tx, review.Case)
	})
}

func (s *Service) admit(ctx context.Context, tx *campaigns.EditTx, actor access.Actor, c Case) (err error) {
	now, student := s.Now(), c.Child
	admission := model.Admission{Digits: c.Digits, ApprovedAt: now.UnixMilli(), StaffID: actor.ID}
	if c.Adds {
		if student, err = s.addChild(ctx, tx, c, now); err != nil {
			return err
		}
	} else {
		admission.GuardedUntil = now.Add(model.GuardTime).UnixMilli()
		admission.CodeUsed = slices.Contains(c.Cautions, HasPhone) && (len(c.admissions) == 0 || c.admissions[0].CodeUsed)
	}
	admission.ChildID, tx.StudentID = student.ChildID, student.ID
	if student.Phone.AdmissionID, err = tx.AddAdmission(ctx, admission); err != nil {
		return fmt.Errorf("storing the admission: %w", err)
	}
	if err := tx.RecordSignIn(ctx, student.ID, now.UnixMilli()); err != nil {
		return fmt.Errorf("noting the sign-in: %w", err)
	}
	if c.ConsentedAt != 0 && !student.Consented() {
		student.ConsentedAt = c.ConsentedAt
		if err := tx.Consent(ctx, student.ID, c.ConsentedAt, false, student.Phone.AdmissionID); err != nil {
			return fmt.Errorf("storing the consent: %w", err)
		}
	}
	// The taps stay with the request, in case a day is taken by a phone whose approval is undone later.
	taps, err := tx.WaitingTaps(ctx, c.ID)
	if err != nil {
		return fmt.Errorf("loading the waiting taps: %w", err)
	}
	if err := admissions.EnterTaps(ctx, tx.Tx, tx.Campaign, student, taps, now); err != nil {
		return err
	}
	c.State, c.AdmissionID = model.RequestApproved, student.Phone.AdmissionID
	c.SignIn = model.SignIn{StudentID: student.ID, Version: student.SessionVersion}
	return tx.DecideJoinRequest(ctx, c.JoinRequest)
}

func (s *Service) addChild(ctx context.Context, tx *campaigns.EditTx, c Case, now time.Time) (model.Student, error) {
	if err := campaigns.RefuseIfFinal(tx.Campaign); err != nil {
		return model.Student{}, err
	}
	student := model.Student{
		CampaignID: c.CampaignID, SchoolID: c.SchoolID, Class: c.Class, Name: c.Name, EncryptedCode: s.Keys.Encrypt(secret.NewCode()),
		JoinedAt: now.UnixMilli(), AddedAt: now.UnixMilli(), ArrivedOn: tx.Campaign.Today(now),
	}
	if err := enrolment.Seat(ctx, tx.Tx, &student); err != nil {
		return model.Student{}, err
	}
	if err := tx.AddStudents(ctx, []model.Student{student}); err != nil {
		return model.Student{}, fmt.Errorf("adding the student: %w", err)
	}
	return tx.StudentByCode(ctx, student.EncryptedCode)
}
