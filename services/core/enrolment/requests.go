package enrolment

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daka/services/domain/model"
	"daka/services/storage/store"
)

// Request is a family's waiting request. Its Class is the class's present label, if the school has that class.
type Request struct {
	model.JoinRequest
	NoClass   bool // the school has no such class
	NoTeacher bool
	Overdue   bool // it has waited for model.TeacherTime
}

// ForCoordinator reports whether the request is no longer left to the class's teacher.
func (r Request) ForCoordinator() bool { return r.NoTeacher || r.Overdue }

// Requests lists a school's waiting requests, the oldest first, and returns the school's classes too.
func Requests(ctx context.Context, q store.Queries, schoolID int64, now time.Time) ([]Request, model.Classes, error) {
	classes, err := q.Classes(ctx, schoolID)
	if err != nil {
		return nil, nil, fmt.Errorf("loading the classes: %w", err)
	}
	waiting, err := q.WaitingRequests(ctx, schoolID, now.Add(-model.RequestLifetime).UnixMilli())
	if err != nil {
		return nil, nil, fmt.Errorf("listing the requests: %w", err)
	}
	taught, err := q.TaughtClasses(ctx, schoolID)
	if err != nil {
		return nil, nil, fmt.Errorf("listing the classes with a teacher: %w", err)
	}
	followed := map[string]model.Class{}
	requests := make([]Request, len(waiting))
	for i, asked := range waiting {
		class, seen := followed[asked.Class]
		if !seen {
			class, _ = classes.Follow(asked.Class)
			followed[asked.Class] = class
		}
		if class.ID != 0 {
			asked.Class = class.Label
		}
		requests[i] = Request{
			JoinRequest: asked, NoClass: class.ID == 0, NoTeacher: !slices.Contains(taught, class.ID),
			Overdue: asked.AskedAt <= now.Add(-model.TeacherTime).UnixMilli(),
		}
	}
	return requests, classes, nil
}

// RequestsBySchool counts each school's waiting requests.
func RequestsBySchool(ctx context.Context, q store.Queries, campaignID int64, now time.Time) ([]model.RequestQueue, error) {
	queues, err := q.RequestsBySchool(ctx, campaignID, now.Add(-model.RequestLifetime).UnixMilli(), now.Add(-model.TeacherTime).UnixMilli())
	if err != nil {
		return nil, fmt.Errorf("counting the requests: %w", err)
	}
	return queues, nil
}
