// Package students serves children and their guardians: joining, signing in, consent, the student's page, and downloading or deleting a
// child's data. Start at Service.Resume and Service.Progress.
package students

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"daka/services/activity/tasks"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// wrongCodes is a loose limit, since a whole school shares one address.
var wrongCodes = ratelimit.Limit{Name: "wrong codes", Hits: 300, Overall: 30_000, Window: 10 * time.Minute}

// Service serves students.
type Service struct {
	DB         *store.DB
	Keys       *secret.Keys
	Catalog    *campaigns.Catalog
	Bulk       *bulk.Service
	Arrivals   *ledger.Arrivals
	Rankings   *rankings.Reader
	Goals      *goals.Service
	Tasks      *tasks.Service
	RateLimits ratelimit.Counter
	Now        func() time.Time

	watched sync.Map // campaign ID to *watchedCampaign
}

// Identify returns the student that a code signs in: the first of PlacesOfCode.
func (s *Service) Identify(ctx context.Context, typed, address string) (model.Student, error) {
	places, err := s.PlacesOfCode(ctx, typed, address)
	return places.First(), err
}

// PlacesOfCode returns the campaigns of the child whose code was typed. On success there is at least one.
//
// A right code works even from an address that is over its limit: there are far too many codes to guess, and one prankster mustn't lock a
// school out.
func (s *Service) PlacesOfCode(ctx context.Context, typed, address string) (Places, error) {
	wrong := problem.InField("code", "code_malformed")
	if code, ok := secret.ParseCode(typed); ok {
		childID, err := s.DB.ChildByCode(ctx, s.Keys.Encrypt(code))
		if err != nil {
			return nil, fmt.Errorf("looking up the code: %w", err)
		}
		places, err := s.Places(ctx, childID)
		if err != nil {
			return nil, err
		}
		if len(places) > 0 {
			return places, nil
		}
		wrong = problem.InField("code", "code_unknown")
	}
	if err := s.RateLimits.Hit(ctx, wrongCodes, address); err != nil {
		return nil, err
	}
	return nil, wrong
}

// RecordSignIn notes a student's first sign-in, which tells their teacher that the slip arrived.
// It also notes a sign-in by code on the child's admissions, whose undoing must then leave the record in use.
func (s *Service) RecordSignIn(ctx context.Context, student model.Student) error {
	admissions, err := s.DB.AdmissionsOfChild(ctx, student.ChildID)
	if err != nil {
		return fmt.Errorf("loading the admissions: %w", err)
	}
	firstByCode := student.Phone.AdmissionID == 0 && slices.ContainsFunc(admissions, func(a model.Admission) bool { return !a.CodeUsed })
	if student.SignedInAt != 0 && !firstByCode {
		return nil
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.RecordSignIn(ctx, student.ID, s.Now().UnixMilli()); err != nil || !firstByCode {
			return err
		}
		return tx.NoteCodeUsed(ctx, student.ChildID)
	})
}

// Resume returns a session's student, unless the session was revoked. For a merged record it returns the surviving one, and for a deleted
// record the child's record in another campaign.
func (s *Service) Resume(ctx context.Context, id, sessionVersion int64) (model.Student, error) {
	student, err := s.DB.Shared.Student(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return s.resumeFormer(ctx, id, sessionVersion)
	}
	if err != nil {
		return model.Student{}, err
	}
	if student.SessionVersion != sessionVersion {
		return model.Student{}, problem.New(problem.SignedOut, "signed_out")
	}
	return student, nil
}

// Phone checks the admission that a sign-in rests on. An admissionID of 0 means a sign-in by code.
func (s *Service) Phone(ctx context.Context, admissionID int64) (model.Phone, error) {
	if admissionID == 0 {
		return model.Phone{}, nil
	}
	admission, err := s.DB.Admission(ctx, admissionID)
	if errors.Is(err, store.ErrNotFound) {
		return model.Phone{}, problem.New(problem.SignedOut, "signed_out")
	}
	if err != nil {
		return model.Phone{}, fmt.Errorf("loading the admission: %w", err)
	}
	if admission.GuardedUntil <= s.Now().UnixMilli() {
		admission.GuardedUntil = 0
	}
	return model.Phone{AdmissionID: admissionID, GuardedUntil: admission.GuardedUntil}, nil
}

// resumeFormer is Resume for a record that no longer exists.
func (s *Service) resumeFormer(ctx context.Context, formerID, sessionVersion int64) (model.Student, error) {
	if formerID == 0 {
		return model.Student{}, problem.New(problem.SignedOut, "signed_out")
	}
	merged, err := s.DB.MergedStudents(ctx, formerID)
	if err != nil {
		return model.Student{}, fmt.Errorf("looking for a merged record: %w", err)
	}
	if into, found := merged[formerID]; found && into.SessionVersion == sessionVersion {
		if student, err := s.DB.Shared.Student(ctx, into.StudentID); !errors.Is(err, store.ErrNotFound) {
			return student, err
		}
	}
	childID, err := s.DB.ChildOfFormerSignIn(ctx, formerID, sessionVersion)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return model.Student{}, fmt.Errorf("looking for a former sign-in: %w", err)
	}
	return s.firstStudent(ctx, childID)
}

// Successor returns the ID of the record that formerID was merged into, or 0.
func (s *Service) Successor(ctx context.Context, formerID int64) (int64, error) {
	merged, err := s.DB.MergedStudents(ctx, formerID)
	return merged[formerID].StudentID, err
}

// SignOutEverywhere revokes all of a child's sessions, and the links through which apps could sign in again. The child's code still works.
func (s *Service) SignOutEverywhere(ctx context.Context, student model.Student) error {
	if err := student.Phone.RefuseIfGuarded(); err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.RevokeStudentSessions(ctx, student.ID); err != nil {
			return fmt.Errorf("revoking the sessions: %w", err)
		}
		return tx.DropReaderLinks(ctx, student.ID)
	})
}
