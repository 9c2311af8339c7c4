package joinrequests

import (
	"context"
	"fmt"
	"time"

	"daka/services/core/ratelimit"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

// Class links and the front page are counted apart throughout, so that strangers on the front page can't close a class's link.
const (
	// waitingPerClass spares the teacher. A class with a long roster takes two requests for each student.
	waitingPerClass = 120
	// waitingPerSchool spares the coordinator, since the front page takes any typed class.
	waitingPerSchool = 4_000
	askingWindow     = 12 * time.Hour
)

var (
	// The limits by address let a large school in on a parents' evening.
	asksByLink      = ratelimit.Limit{Name: "requests by link", Hits: 3_000, Overall: 500_000, Window: askingWindow}
	asksByFrontPage = ratelimit.Limit{Name: "requests by front page", Hits: 3_000, Overall: 500_000, Window: askingWindow}
)

func roomIn(classes model.Classes, label string) int {
	class, _ := classes.Follow(label)
	return max(waitingPerClass, 2*class.Students)
}

func errClassFull(request model.JoinRequest) error {
	if request.FromFrontPage {
		return problem.New(problem.TooMany, "sign_up_full")
	}
	return problem.New(problem.TooMany, "class_link_full")
}

func (s *Service) refuseIfFull(ctx context.Context, q store.Queries, classes model.Classes, request model.JoinRequest) error {
	counts, err := q.CountWaitingByLabel(ctx, request.SchoolID, s.Now().Add(-model.RequestLifetime).UnixMilli(), request.FromFrontPage)
	if err != nil {
		return fmt.Errorf("counting the waiting requests: %w", err)
	}
	var inClass, inSchool int
	for _, count := range counts {
		inSchool += count.Requests
		if classes.Same(count.Class, request.Class) {
			inClass += count.Requests
		}
	}
	if inClass >= roomIn(classes, request.Class) || request.FromFrontPage && inSchool >= waitingPerSchool {
		return errClassFull(request)
	}
	return nil
}

// countAsking applies the rate limits. It checks them all first, so that a refused request counts against none.
func (s *Service) countAsking(ctx context.Context, classes model.Classes, request model.JoinRequest, address string) error {
	type count struct {
		limit   ratelimit.Limit
		subject string
	}
	label, room := request.Class, roomIn(classes, request.Class)
	if class, found := classes.Follow(label); found {
		label = class.Label
	}
	class := fmt.Sprint(request.SchoolID, " ", request.FromFrontPage, " ", normalize.ParseClass(label))
	byAddress := asksByLink
	if request.FromFrontPage {
		byAddress = asksByFrontPage
	}
	counts := []count{
		{limit: byAddress, subject: address},
		// Asking and withdrawing, under any number of claimed addresses, mustn't use up the overall limit.
		{limit: ratelimit.Limit{Name: "requests per class", Hits: 5 * room, Window: askingWindow}, subject: class},
	}
	if address != ratelimit.UnknownAddress { // one address leaves a third of the room to the others
		limit := ratelimit.Limit{Name: "requests per class and address", Hits: 2 * room / 3, Window: askingWindow}
		counts = append(counts, count{limit: limit, subject: class + " " + address})
	}
	for _, step := range []func(context.Context, ratelimit.Limit, string) error{s.RateLimits.Check, s.RateLimits.Hit} {
		for _, c := range counts {
			err := step(ctx, c.limit, c.subject)
			if problem.Is(err, problem.TooMany) {
				return problem.New(problem.TooMany, "asked_too_often")
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
