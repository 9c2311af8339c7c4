package joinrequests

import (
	"context"
	"errors"
	"fmt"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/storage/store"
)

// heldNameLength keeps a phone's requests within one cookie.
const heldNameLength = 16

// Held is a request as its phone remembers it, in a cookie. Holding it is the only proof of having asked. It outlasts the stored request,
// so that the phone can be told what became of it.
type Held struct {
	CampaignID int64  `json:"campaign"`
	ID         int64  `json:"id"`
	AskedAt    int64  `json:"at"`
	Name       string `json:"name"`
	Way        Way    `json:"way"`

	// The rest is set once the phone has collected its sign-in.
	AdmissionID int64 `json:"admission,omitempty"`
	AddedChild  bool  `json:"added,omitempty"`
	Greeted     bool  `json:"greeted,omitempty"`
}

func heldOf(request model.JoinRequest, way Way) Held {
	name := []rune(request.Name)
	return Held{
		CampaignID: request.CampaignID, ID: request.ID, AskedAt: request.AskedAt, Name: string(name[:min(len(name), heldNameLength)]), Way: way,
	}
}

// Collected reports whether the phone was signed in by this request.
func (h Held) Collected() bool { return h.AdmissionID != 0 }

// is tells the request from another with its ID, which a database that was put back by hand could give out.
func (h Held) is(request model.JoinRequest) bool {
	return request.ID == h.ID && request.CampaignID == h.CampaignID && request.AskedAt == h.AskedAt
}

// Standing is what a phone is told of its request. It names a message.
type Standing string

// The standings of a request.
const (
	StillWaiting Standing = "waiting"
	LetIn        Standing = "approved"
	TurnedDown   Standing = "declined"
	Lapsed       Standing = "expired"
	TakenBack    Standing = "undone" // or the record was deleted, or its sign-ins revoked
)

// Status is what became of a held request. It holds nothing of any student's record.
type Status struct {
	Held
	Standing Standing
	Request  model.JoinRequest // zero if it is gone
}

// StatusOf looks a held request up.
func (s *Service) StatusOf(ctx context.Context, held Held) (Status, error) {
	request, err := s.DB.JoinRequest(ctx, held.ID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Status{}, fmt.Errorf("loading the request: %w", err)
	}
	return s.status(held, request), nil
}

func (s *Service) status(held Held, request model.JoinRequest) Status {
	if !held.is(request) {
		request = model.JoinRequest{}
	}
	status := Status{Held: held, Request: request}
	switch {
	case request.State == model.RequestApproved:
		status.Standing = LetIn
	case request.State == model.RequestDeclined:
		status.Standing = TurnedDown
	case held.AskedAt <= s.Now().Add(-model.RequestLifetime).UnixMilli():
		status.Standing = Lapsed
	case request.State == model.RequestWaiting:
		status.Standing = StillWaiting
	default:
		status.Standing = TakenBack
	}
	return status
}

// Collect returns an approved request as its phone holds it from then on. It changes nothing, so a lost reply loses nothing.
func (s *Service) Collect(ctx context.Context, approved Status) (Held, error) {
	admission, err := s.DB.Admission(ctx, approved.Request.AdmissionID)
	if err != nil {
		return Held{}, fmt.Errorf("loading the admission: %w", err)
	}
	held := approved.Held
	held.AdmissionID, held.AddedChild = admission.ID, admission.GuardedUntil == 0
	return held, nil
}

// Shown is a Status with what the waiting page shows beside it.
type Shown struct {
	Status
	School string
	Taps   []model.WaitingTap
}

// Show adds a waiting request's school and taps.
func (s *Service) Show(ctx context.Context, status Status) (Shown, error) {
	if status.Standing != StillWaiting {
		return Shown{Status: status}, nil
	}
	school, err := s.DB.School(ctx, status.Request.SchoolID)
	if err != nil && !errors.Is(err, store.ErrNotFound) { // it may have been merged away a moment ago
		return Shown{}, fmt.Errorf("loading the school: %w", err)
	}
	taps, err := s.DB.WaitingTaps(ctx, status.ID)
	if err != nil {
		return Shown{}, fmt.Errorf("loading the taps: %w", err)
	}
	return Shown{Status: status, School: school.Name, Taps: taps}, nil
}

// withLocked runs change on a held request's status, while no decision can be made on it.
func (s *Service) withLocked(ctx context.Context, held Held, change func(*store.Tx, Status) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		request, err := tx.LockJoinRequest(ctx, held.ID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("locking the request: %w", err)
		}
		return change(tx, s.status(held, request))
	})
}

// Tap notes today for a waiting child. It does nothing outside the campaign's days and hours, or once the request is decided.
func (s *Service) Tap(ctx context.Context, campaign *model.Campaign, held Held) error {
	now := s.Now()
	if campaign.PhaseAt(now) != scoring.Open || campaign.ID != held.CampaignID {
		return nil
	}
	return s.withLocked(ctx, held, func(tx *store.Tx, status Status) error {
		if status.Standing != StillWaiting {
			return nil
		}
		_, err := tx.AddWaitingTap(ctx, model.WaitingTap{RequestID: held.ID, Day: campaign.Today(now), MadeAt: now.UnixMilli()})
		return err
	})
}

// Withdraw deletes a request with its taps. An approved one stays, since the child is in by then.
func (s *Service) Withdraw(ctx context.Context, held Held) error {
	return s.withLocked(ctx, held, func(tx *store.Tx, status Status) error {
		if status.Standing == LetIn || status.Request.ID == 0 {
			return nil
		}
		return tx.WithdrawJoinRequest(ctx, held.ID)
	})
}
