// Package students serves children and their guardians: joining, signing in, consent, their page and their data.
package students

import (
	"context"
	"errors"
	"sync"
	"time"

	"daka/services/activity/tasks"
	"daka/services/boards/goals"
	"daka/services/boards/rankings"
	"daka/services/core/bulk"
	"daka/services/core/campaigns"
	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// A whole school shares one address, so the limit is loose.
var wrongCodes = ratelimit.Limit{Name: "wrong codes", Hits: 300, Overall: 30_000, Window: 10 * time.Minute}

// Service serves students.
type Service struct {
	DB       *store.DB
	Keys     *secret.Keys
	Catalog  *campaigns.Catalog
	Imports  *bulk.Service
	Rankings *rankings.Reader
	Goals    *goals.Service
	Tasks    *tasks.Service
	Throttle ratelimit.Counter
	Now      func() time.Time

	watched sync.Map // campaign id to *watchedCampaign
}

// Identify finds the student to whom a code leads: the first of PlacesOfCode.
func (s *Service) Identify(ctx context.Context, typed, address string) (model.Student, error) {
	places, err := s.PlacesOfCode(ctx, typed, address)
	return places.First(), err
}

// PlacesOfCode finds the campaigns of the child whose code was typed. Unless it fails, there is at least one.
//
// A right code works even from an address that is over its limit: codes are far too many to
// guess, and one prankster mustn't lock a school out.
func (s *Service) PlacesOfCode(ctx context.Context, typed, address string) (Places, error) {
	wrong := problem.InField("code", "code_malformed")
	if code, ok := secret.ParseCode(typed); ok {
		childID, err := s.DB.ChildByCode(ctx, s.Keys.Encrypt(code))
		if err != nil {
			return nil, err
		}
		if places, err := s.Places(ctx, childID); len(places) > 0 || err != nil {
			return places, err
		}
		wrong = problem.InField("code", "code_unknown")
	}
	if err := s.Throttle.Hit(ctx, wrongCodes, address); err != nil {
		return nil, err
	}
	return nil, wrong
}

// RecordSignIn notes a student's first sign-in, which tells their teacher that the slip arrived.
func (s *Service) RecordSignIn(ctx context.Context, student model.Student) error {
	if student.SignedInAt != 0 {
		return nil
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error { return tx.RecordSignIn(ctx, student.ID, s.Now().UnixMilli()) })
}

// Resume returns the student of a session, unless it was revoked. If their record was merged, it is the one that remains.
// If it was deleted, it is the child's in another campaign.
func (s *Service) Resume(ctx context.Context, id, sessionVersion int64) (model.Student, error) {
	student, err := s.DB.Shared.Student(ctx, id)
	if errors.Is(err, store.ErrNotFound) && id != 0 {
		return s.resumeFormer(ctx, id, sessionVersion)
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && student.SessionVersion != sessionVersion {
		return model.Student{}, problem.New(problem.SignedOut, "signed_out")
	}
	return student, err
}

func (s *Service) resumeFormer(ctx context.Context, formerID, sessionVersion int64) (model.Student, error) {
	merged, err := s.DB.MergedStudents(ctx, formerID)
	if err != nil {
		return model.Student{}, err
	}
	if into, found := merged[formerID]; found && into.SessionVersion == sessionVersion {
		if student, err := s.DB.Shared.Student(ctx, into.StudentID); !errors.Is(err, store.ErrNotFound) {
			return student, err
		}
	}
	childID, err := s.DB.ChildOfFormerSignIn(ctx, formerID, sessionVersion)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return model.Student{}, err
	}
	return s.leading(ctx, childID)
}

// Successor returns the id of the record that one was merged into, or 0.
func (s *Service) Successor(ctx context.Context, formerID int64) (int64, error) {
	merged, err := s.DB.MergedStudents(ctx, formerID)
	return merged[formerID].StudentID, err
}

// SignOutEverywhere revokes all of a child's sessions, and the links by which apps would sign in again. Their code still works.
func (s *Service) SignOutEverywhere(ctx context.Context, student model.Student) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.RevokeStudentSessions(ctx, student.ID), tx.DropReaderLinks(ctx, student.ID))
	})
}
