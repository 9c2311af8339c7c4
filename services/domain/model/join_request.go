package model

import (
	"time"

	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

const (
	// RequestLifetime is how long a JoinRequest is kept.
	RequestLifetime = 14 * 24 * time.Hour
	// TeacherTime is how long a JoinRequest is left to the class's teacher, before it goes to the coordinator too.
	TeacherTime = 2 * 24 * time.Hour
	// GuardTime is how long a phone that was let in to an existing record is guarded.
	GuardTime = 3 * 24 * time.Hour
)

// RequestState says what became of a JoinRequest. The values are stored.
type RequestState string

// The states of a request.
const (
	RequestWaiting  RequestState = "waiting"
	RequestApproved RequestState = "approved"
	RequestDeclined RequestState = "declined"
)

// JoinRequest is a family's request to be let in. It is tied to no student until staff approve it.
type JoinRequest struct {
	ID, CampaignID, SchoolID int64
	Class                    string // the label when it was asked: see Classes.Follow
	Name                     string // as the family typed it
	Digits                   string // which the family sends to the teacher
	FromFrontPage            bool   // otherwise it came by the class's link
	AskedAt, ConsentedAt     int64
	State                    RequestState

	// Once approved, these make the sign-in that the phone collects.
	AdmissionID int64
	SignIn      SignIn
}

// WaitingTap is a day on which a child tapped while their request was waiting.
type WaitingTap struct {
	RequestID int64
	Day       civil.Day
	MadeAt    int64
}

// Admission is an approval of one phone for a child.
type Admission struct {
	ID, ChildID  int64
	Digits       string
	ApprovedAt   int64
	StaffID      int64
	GuardedUntil int64 // 0 if the approval added the child
	CodeUsed     bool  // the child has also signed in without an admission
}

// Phone says how a request's device came to be signed in. It is zero if that was by the child's code.
type Phone struct {
	AdmissionID  int64
	GuardedUntil int64 // 0 once that time has passed
}

// Guarded reports whether the phone was let in so lately that a mistaken approval may not have been noticed yet.
func (p Phone) Guarded() bool { return p.GuardedUntil != 0 }

// RefuseIfGuarded must precede whatever reveals a child's code or data, publishes their name, or can't be undone.
func (p Phone) RefuseIfGuarded() error {
	if p.Guarded() {
		return problem.New(problem.Forbidden, "phone_guarded")
	}
	return nil
}

// RequestQueue counts the waiting requests of one school or class.
type RequestQueue struct {
	SchoolID           int64
	Name               string
	Waiting, Overdue   int64
	NoClass, NoTeacher bool // only of a class
}

// ForCoordinator counts the requests that are no longer left to a teacher.
func (q RequestQueue) ForCoordinator() int64 {
	if q.NoTeacher {
		return q.Waiting
	}
	return q.Overdue
}
