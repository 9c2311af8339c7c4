package site

import (
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/family/joinrequests"
	"daka/services/family/students"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// heldHere returns the device's requests in the request's campaign or, on a page of no campaign, in any that is published.
func (h Handlers) heldHere(c echo.Context) []joinrequests.Held {
	return slices.DeleteFunc(h.Sessions.Requests(c), func(held joinrequests.Held) bool {
		if campaign := web.Campaign(c); campaign != nil {
			return held.CampaignID != campaign.ID
		}
		return h.campaignOf(held) == nil
	})
}

// campaignOf returns a request's campaign, or nil if that was deleted.
func (h Handlers) campaignOf(held joinrequests.Held) *model.Campaign {
	for _, campaign := range h.Catalog.All() {
		if campaign.ID == held.CampaignID && !campaign.Draft {
			return campaign
		}
	}
	return nil
}

func uncollected(requests []joinrequests.Held) []joinrequests.Held {
	return slices.DeleteFunc(slices.Clone(requests), joinrequests.Held.Collected)
}

// signInOf returns the sign-in that an approved request grants.
func signInOf(request model.JoinRequest) web.Child {
	signIn := request.SignIn
	return web.Child{CampaignID: request.CampaignID, ID: signIn.StudentID, Version: signIn.Version, AdmissionID: request.AdmissionID}
}

// unsettled returns what became of requests, but leaves out those whose child is signed in here. An approval whose sign-in was revoked
// counts as taken back.
func (h Handlers) unsettled(c echo.Context, requests []joinrequests.Held) (open []joinrequests.Status, err error) {
	for _, held := range requests {
		status, child := joinrequests.Status{Held: held, Standing: joinrequests.LetIn}, h.Sessions.AdmittedBy(c, held)
		if !held.Collected() {
			if status, err = h.JoinRequests.StatusOf(c.Request().Context(), held); err != nil {
				return nil, err
			}
			child = signInOf(status.Request)
		}
		if status.Standing == joinrequests.LetIn {
			switch _, err := h.StudentOf(c, child); {
			case problem.Is(err, problem.SignedOut):
				status.Standing = joinrequests.TakenBack
			case err != nil:
				return nil, err
			case held.Collected():
				continue
			}
		}
		open = append(open, status)
	}
	return open, nil
}

// Collecting wraps a page that a waiting family may come back to. If one of the device's requests has been approved, it signs that
// child in instead. A sibling's follows on the next page, so that each is offered an app's link.
func (h Handlers) Collecting(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.QueryParam("student") != "" { // the family came for a sibling
			return next(c)
		}
		open, _ := h.unsettled(c, uncollected(h.heldHere(c))) // a public page must open while the database is away
		for _, status := range open {
			if status.Standing == joinrequests.LetIn {
				return h.collect(c, status)
			}
		}
		return next(c)
	}
}

func (h Handlers) collect(c echo.Context, approved joinrequests.Status) error {
	ctx := c.Request().Context()
	student, err := h.StudentOf(c, signInOf(approved.Request))
	if err != nil {
		return err
	}
	places, err := h.Students.Places(ctx, student.ChildID)
	if err != nil {
		return err
	}
	if place, enrolled := places.In(approved.CampaignID); enrolled {
		places = students.Places{place}
	}
	held, err := h.JoinRequests.Collect(ctx, approved)
	if err != nil {
		return err
	}
	if h.InWeChat(c) {
		if err := h.JoinRequests.Release(ctx, held); err != nil {
			return err
		}
	}
	// The reply carries both cookies or neither: if the sign-in fails, the request stays to be collected.
	if err := h.remember(c, student, held.AdmissionID); err != nil {
		return err
	}
	if err := h.Sessions.HoldRequest(c, held); err != nil {
		return err
	}
	h.Return(c) // whatever page asked for a code earlier, the family goes on to Today
	return h.enter(c, places, held.AdmissionID)
}

// OrWaiting wraps a child's page. A device that has a request but nobody signed in goes to the waiting page, not to the box for a code.
func (h Handlers) OrWaiting(next echo.HandlerFunc) echo.HandlerFunc {
	return h.Collecting(func(c echo.Context) error {
		held := h.heldHere(c)
		if len(held) == 0 {
			return next(c)
		}
		if web.Campaign(c) == nil {
			if present, err := h.present(c); err != nil || len(present) > 0 {
				return next(c)
			}
			return web.Redirect(c, paths.Campaign(h.campaignOf(held[len(held)-1]).Slug).Waiting())
		}
		var err error
		if len(uncollected(held)) > 0 {
			_, err = h.Student(c)
		}
		if err == nil {
			err = next(c)
		}
		if problem.Is(err, problem.SignedOut) {
			if open, _ := h.unsettled(c, held); len(open) > 0 {
				return web.Redirect(c, campaignPaths(c).Waiting())
			}
		}
		return err
	})
}

// WaitingPage shows the device's requests.
func (h Handlers) WaitingPage(c echo.Context) error {
	held := h.heldHere(c)
	open, err := h.unsettled(c, held)
	if err != nil {
		return err
	}
	if len(open) == 0 && (len(held) > 0 || h.hasChildHere(c)) {
		return web.Redirect(c, campaignPaths(c).Me())
	}
	waiting := pages.Waiting{Now: h.Now(), SignedIn: h.hasChildHere(c)}
	for _, status := range slices.Backward(open) {
		shown, err := h.JoinRequests.Show(c.Request().Context(), status)
		if err != nil {
			return err
		}
		waiting.Requests = append(waiting.Requests, shown)
	}
	return web.Render(c, pages.WaitingPage(web.Page(c), waiting))
}

func (h Handlers) hasChildHere(c echo.Context) bool {
	_, err := h.Student(c)
	return err == nil
}

// namedRequest returns the device's request that a form names. An old tab may name one that the device no longer holds.
func (h Handlers) namedRequest(c echo.Context) (joinrequests.Held, error) {
	for _, held := range h.heldHere(c) {
		if views.ID(held.ID) == c.Request().PostFormValue("request") {
			return held, nil
		}
	}
	return joinrequests.Held{}, problem.New(problem.NotFound, "request_not_held")
}

// TapWhileWaiting notes today for a child whose request is waiting.
func (h Handlers) TapWhileWaiting(c echo.Context) error {
	held, err := h.namedRequest(c)
	if err != nil {
		return err
	}
	if err := h.JoinRequests.Tap(c.Request().Context(), web.Campaign(c), held); err != nil {
		return err
	}
	return web.Redirect(c, campaignPaths(c).Waiting())
}

// WithdrawRequest deletes a request, and makes the device forget it.
func (h Handlers) WithdrawRequest(c echo.Context) error {
	held, err := h.namedRequest(c)
	if err != nil {
		return err
	}
	if err := h.JoinRequests.Withdraw(c.Request().Context(), held); err != nil {
		return err
	}
	open, err := h.unsettled(c, []joinrequests.Held{held})
	if err != nil {
		return err
	}
	if len(open) == 0 || open[0].Standing == joinrequests.LetIn { // the teacher was quicker
		return web.Redirect(c, campaignPaths(c).Waiting())
	}
	if err := h.Sessions.DropRequest(c, held.ID); err != nil {
		return err
	}
	return web.RedirectWithFlash(c, campaignPaths(c).Waiting(), web.Flash{Key: "request_withdrawn"})
}

// requestNews returns what Today says of the device's requests. A child who was just let in is greeted once, and a new one is shown
// their code only then, since families post pictures of Today in the class's chat.
func (h Handlers) requestNews(c echo.Context, student model.Student) (news pages.RequestNews, err error) {
	for _, held := range h.heldHere(c) {
		switch {
		case !held.Collected():
			news.Waiting = true
		case held.AdmissionID != student.Phone.AdmissionID:
		case !held.Greeted:
			news.LetIn, held.Greeted = true, true
			if held.AddedChild && !student.Phone.Guarded() {
				if news.Code, err = h.Students.Code(student); err != nil {
					return news, err
				}
			}
			if err := h.Sessions.HoldRequest(c, held); err != nil {
				return news, err
			}
		}
		if held.Collected() && !held.Way.FromFrontPage() {
			news.Way = held.Way
		}
	}
	return news, nil
}
