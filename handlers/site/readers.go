package site

import (
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/partner/readers"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// timeToFindSlip is how long after an arrival a child can be linked to the reader.
const timeToFindSlip = time.Hour

// Arrive handles the one-time link that a partner's app opens. It always redirects, so that the token leaves the address bar.
func (h Handlers) Arrive(c echo.Context) error {
	if c.Request().Method == http.MethodHead { // a HEAD must not use the link up
		return c.NoContent(http.StatusOK)
	}
	ctx := c.Request().Context()
	last, sender := h.Sessions.Visit(c).Reader, h.Readers.IssuedTo(c.Param("token"))
	arrival, err := h.Readers.Arrive(ctx, c.Param("token"))
	// A different reader must not get the children who are signed in here.
	readerChanged := arrival.Reader != last
	if err != nil {
		// A failed link can show a change of reader too. It signs out only a device that a reader has used,
		// because it may have been forwarded to a whole class.
		readerChanged = last.ID != "" && sender.ID != "" && sender != last
	}
	if readerChanged {
		if err := h.signOutForNewReader(c); err != nil {
			return err
		}
	}
	if problem.Is(err, problem.NotFound) && sender == last && len(h.Sessions.Children(c)) > 0 && h.visiting(c).ID != "" {
		return web.Redirect(c, paths.ChooseCampaign) // the web view went back, or loaded the link twice
	}
	if err != nil {
		return err
	}
	if err := h.Sessions.SetVisit(c, web.Visit{Reader: arrival.Reader, Until: h.Now().Add(timeToFindSlip).Unix()}); err != nil {
		return err
	}
	if len(arrival.Links) == 0 {
		return web.RedirectWithFlash(c, paths.SignIn, web.Flash{Key: "reader_new", Name: arrival.PartnerName})
	}
	var places students.Places
	for _, link := range h.inOrderOfChoice(c, arrival.Links) {
		if places, err = h.Students.Places(ctx, link.ChildID); err != nil {
			return err
		}
		if place, _ := h.wanted(c, places, arrival.CampaignID); place != nil {
			if err := h.remember(c, place.Student, link.AdmissionID); err != nil {
				return err
			}
		}
	}
	return h.lead(c, places, arrival.CampaignID, web.Flash{})
}

// inOrderOfChoice orders links for signing in. The last will be shown: the device's chosen child, or else the first to be linked.
func (h Handlers) inOrderOfChoice(c echo.Context, links []model.ReaderLink) []model.ReaderLink {
	slices.Reverse(links)
	present, _ := h.present(c)
	at := slices.IndexFunc(links, func(link model.ReaderLink) bool { return len(present) > 0 && link.ChildID == present[0].ChildID })
	if at < 0 {
		return links
	}
	chosen := links[at]
	return append(slices.Delete(links, at, at+1), chosen)
}

// readersHere returns who last arrived on this device from a partner's app, and from WeChat. Either may be zero.
func (h Handlers) readersHere(c echo.Context) []readers.Reader {
	return []readers.Reader{h.Sessions.Visit(c).Reader, h.LastWeChatReader(c)}
}

// visiting returns the device's visit while children can still be linked to it, and otherwise zero.
func (h Handlers) visiting(c echo.Context) web.Visit {
	if visit := h.Sessions.Visit(c); h.Now().Unix() < visit.Until {
		return visit
	}
	return web.Visit{}
}

// offerLink notes an offer to link a child, whose slip was just entered, to the visiting reader. It reports whether there is an offer.
func (h Handlers) offerLink(c echo.Context, student model.Student) (bool, error) {
	visit := h.visiting(c)
	if visit.ID == "" {
		return false, nil
	}
	linked, err := h.Readers.Children(c.Request().Context(), visit.Reader)
	if err != nil {
		return false, err
	}
	if slices.Contains(linked, student.ChildID) {
		return false, nil
	}
	visit.Offered = student.ChildID
	return true, h.Sessions.SetVisit(c, visit)
}

// offered returns the child whom offerLink offered. Being signed in isn't enough, since anyone could send a family their own link.
func (h Handlers) offered(c echo.Context) (web.Visit, model.Student, error) {
	visit := h.visiting(c)
	present, err := h.present(c)
	if err != nil {
		return visit, model.Student{}, err
	}
	at := slices.IndexFunc(present, func(student model.Student) bool { return student.ChildID == visit.Offered })
	if at < 0 {
		return visit, model.Student{}, problem.New(problem.Conflict, "reader_offer_gone")
	}
	return visit, present[at], nil
}

// LinkForm asks the guardian whether the partner's reader may sign in as their child.
func (h Handlers) LinkForm(c echo.Context) error {
	visit, student, err := h.offered(c)
	if err != nil {
		return err
	}
	partner, err := h.Readers.PartnerOf(c.Request().Context(), visit.Reader)
	if err != nil {
		return err
	}
	return web.Render(c, pages.LinkReader(web.Page(c), student, partner.Name))
}

type linkForm struct {
	Child  string       `form:"child"`
	Remind web.Checkbox `form:"remind"`
}

// Link records the guardian's agreement, and links the reader to the child.
func (h Handlers) Link(c echo.Context) error {
	posted, err := web.BindForm[linkForm](c)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	visit, student, err := h.offered(c)
	if err != nil {
		return err
	}
	if posted.Child != views.ID(student.ChildID) { // a sibling's slip was entered since
		return problem.New(problem.Conflict, "reader_offer_gone")
	}
	partner, err := h.Readers.PartnerOf(ctx, visit.Reader)
	if err != nil {
		return err
	}
	if err := h.Readers.Link(ctx, partner, visit.ID, student, bool(posted.Remind)); err != nil {
		return err
	}
	places, err := h.Students.Places(ctx, student.ChildID)
	if err != nil {
		return err
	}
	if child := web.ChildOf(student); h.Sessions.Children(c)[0] != child { // a sibling was chosen in another tab
		if err := h.Sessions.AddChild(c, child); err != nil {
			return err
		}
	}
	return h.lead(c, places, 0, web.Flash{Key: "reader_linked", Name: partner.Name})
}

type reminderForm struct {
	Remind web.Checkbox `form:"remind"`
}

// SetReminder turns a link's reminder on or off.
func (h Handlers) SetReminder(c echo.Context, student model.Student) error {
	id, err := web.ID(c, "link")
	if err != nil {
		return err
	}
	posted, err := web.BindForm[reminderForm](c)
	if err != nil {
		return err
	}
	if err := h.Readers.SetReminder(c.Request().Context(), student, id, bool(posted.Remind), h.readersHere(c)...); err != nil {
		return err
	}
	flash := web.Flash{Key: "reminder_off"}
	if posted.Remind {
		flash.Key = "reminder_on"
	}
	return web.RedirectWithFlash(c, h.pathsFor(c, student).Data(), flash)
}

// Unlink removes a reader's link. It signs the child out on every device but this one.
func (h Handlers) Unlink(c echo.Context, student model.Student) error {
	id, err := web.ID(c, "link")
	if err != nil {
		return err
	}
	if student, err = h.Readers.Unlink(c.Request().Context(), student, id); err != nil {
		return err
	}
	if err := h.Sessions.AddChild(c, web.ChildOf(student)); err != nil {
		return err
	}
	return web.RedirectWithFlash(c, h.pathsFor(c, student).Data(), web.Flash{Key: "reader_unlinked"})
}
