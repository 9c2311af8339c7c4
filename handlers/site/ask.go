package site

import (
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/family/joinrequests"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// wayOf reads the route of a class link, or of a school's sign-up form.
func wayOf(c echo.Context) (way joinrequests.Way, err error) {
	if c.Param("class") == "" {
		way.SchoolID, err = web.ID(c, "school")
		return way, err
	}
	way.Link.Token = c.Param("token")
	way.Link.ClassID, err = web.ID(c, "class")
	return way, err
}

func (h Handlers) askingPage(c echo.Context, way joinrequests.Way) (page pages.AskingPage, err error) {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	page.Way = way
	if page.Destination, err = h.JoinRequests.Destination(ctx, campaign, way); err != nil {
		return page, err
	}
	if way.FromFrontPage() {
		page.Choices, err = h.JoinRequests.ClassesToChoose(ctx, campaign, page.School)
	}
	return page, err
}

// AskForm asks a family for the child's name and their consent. A phone that has asked in this way before is led to its request, or to
// its child, unless it says ?again.
func (h Handlers) AskForm(c echo.Context) error {
	way, err := wayOf(c)
	if err != nil {
		return err
	}
	if campaign := web.Campaign(c); campaign.Draft && !way.FromFrontPage() { // staff see what families see
		return h.NotOpenYet(c, campaign)
	}
	earlier := slices.DeleteFunc(h.heldHere(c), func(held joinrequests.Held) bool { return held.Way != way })
	// A family that chooses a school anew has come for a sibling, more likely than for a child who is in.
	if way.FromFrontPage() {
		earlier = slices.DeleteFunc(earlier, joinrequests.Held.Collected)
	}
	if len(earlier) > 0 && !c.QueryParams().Has("again") {
		return h.leadToRequests(c, earlier)
	}
	asking, err := h.askingPage(c, way)
	if err != nil {
		return err
	}
	if asking.Present, err = h.presentAt(c, asking); err != nil {
		return err
	}
	if len(asking.Present) > 0 && h.arrivedByWeChat(c) {
		return web.Redirect(c, h.pathsFor(c, asking.Present[0]).Me())
	}
	page, err := h.addingPage(c, 0)
	if err != nil {
		return err
	}
	return web.Render(c, pages.AskToJoin(page, asking, views.Form{}))
}

// presentAt returns the device's children who are already where a form leads, and so needn't ask.
func (h Handlers) presentAt(c echo.Context, asking pages.AskingPage) (there []model.Student, err error) {
	present, err := h.present(c)
	if err != nil {
		return nil, err
	}
	for _, child := range present {
		places, err := h.Students.Places(c.Request().Context(), child.ChildID)
		if err != nil {
			return nil, err
		}
		place, _ := places.In(asking.School.CampaignID)
		if place.SchoolID == asking.School.ID && (asking.Way.FromFrontPage() || place.Class == asking.Class) {
			there = append(there, place.Student)
		}
	}
	return there, nil
}

// leadToRequests redirects to the waiting page, or to Today if all of these requests' children are signed in.
func (h Handlers) leadToRequests(c echo.Context, requests []joinrequests.Held) error {
	open, err := h.unsettled(c, requests)
	if err != nil {
		return err
	}
	if len(open) > 0 {
		return web.Redirect(c, campaignPaths(c).Waiting())
	}
	if len(h.Sessions.Children(c)) == 1 {
		return web.Redirect(c, campaignPaths(c).Me())
	}
	return web.Redirect(c, campaignPaths(c).For(h.Sessions.AdmittedBy(c, requests[0]).ID).Me())
}

type askForm struct {
	Name       string       `form:"name"`
	Class      string       `form:"class"`
	OtherClass string       `form:"other_class"`
	Consent    web.Checkbox `form:"consent"`
}

// Ask stores a family's request, and leads to its digits.
func (h Handlers) Ask(c echo.Context) error {
	way, err := wayOf(c)
	if err != nil {
		return err
	}
	asking, err := h.askingPage(c, way)
	if err != nil {
		return err
	}
	posted, err := web.BindForm[askForm](c)
	if err != nil {
		return err
	}
	page, err := h.addingPage(c, 0)
	if err == nil {
		err = h.ask(c, asking, posted)
	}
	if err != nil {
		return web.RenderFormError(c, err, func(form views.Form) templ.Component { return pages.AskToJoin(page, asking, form) })
	}
	return web.RedirectWithFlash(c, campaignPaths(c).Waiting(), web.Flash{Key: "request_made"})
}

func (h Handlers) ask(c echo.Context, page pages.AskingPage, posted askForm) (err error) {
	asking := joinrequests.Asking{Way: page.Way, Name: posted.Name, Consented: bool(posted.Consent), Address: c.RealIP()}
	if page.Way.FromFrontPage() {
		if asking.Class, err = page.Choices.Class(posted.Class, posted.OtherClass); err != nil {
			return err
		}
	}
	earlier, err := h.unsettled(c, h.Sessions.Requests(c))
	if err != nil {
		return err
	}
	var waiting []joinrequests.Held
	var replaced []int64
	for _, status := range earlier {
		sameChild := status.CampaignID == web.Campaign(c).ID && normalize.Same(status.Name, posted.Name)
		switch {
		case status.Standing == joinrequests.LetIn && sameChild && status.Way == page.Way:
			return nil // an old tab: the waiting page collects the sign-in
		case status.Standing == joinrequests.StillWaiting || status.Standing == joinrequests.LetIn:
			waiting = append(waiting, status.Held)
		case sameChild || status.Way == page.Way || len(earlier) >= web.MaxChildren:
			replaced = append(replaced, status.ID)
		}
	}
	if len(waiting) >= web.MaxChildren { // one more would push a request out of the cookie, and nobody could collect it
		return problem.New(problem.Conflict, "requests_fill_phone", "Max", web.MaxChildren)
	}
	held, err := h.JoinRequests.Ask(c.Request().Context(), web.Campaign(c), asking, waiting)
	if err != nil {
		return err
	}
	for _, id := range replaced {
		if err := h.Sessions.DropRequest(c, id); err != nil {
			return err
		}
	}
	if err := h.keepRequest(c, held); err != nil {
		return err
	}
	return h.Sessions.HoldRequest(c, held)
}
