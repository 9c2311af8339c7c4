package site

import (
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/partner/readers"
	"daka/services/platform/paths"
	"daka/views"
)

// broughtKey marks a request during which WeChat brought a child or a request.
const broughtKey = "brought by WeChat"

// ThroughWeChat wraps a page that is a way in. Inside WeChat, it first learns who holds the phone, and brings their children and requests.
//
// A child's pages need no such wrapper, since they lead to the sign-in page and back. Nor do public pages, which are the same for everyone.
// Never wrap a page whose address holds a sign-in code.
func (h Handlers) ThroughWeChat(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if h.ShouldAskWeChat(c) {
			return h.AskWeChat(c)
		}
		if reader, known := h.WeChatReader(c); known && c.Request().Method == echo.GET {
			brought, err := h.bringLinked(c, reader)
			if err != nil {
				return err
			}
			waiting, err := h.bringRequests(c, reader)
			if err != nil {
				return err
			}
			c.Set(broughtKey, brought || waiting)
			if waiting {
				return h.Collecting(next)(c)
			}
		}
		return next(c)
	}
}

// bringLinked signs in a WeChat user's children, and reports whether any was missing. It leaves those who are here as they are.
func (h Handlers) bringLinked(c echo.Context, reader readers.Reader) (bool, error) {
	ctx, hold := c.Request().Context(), h.Sessions.WeChatHold(c)
	links, err := h.Readers.Links(ctx, reader)
	if err != nil || len(links) == 0 || hold.Family {
		return false, err
	}
	present, err := h.present(c)
	if err != nil {
		return false, err
	}
	var missing []model.Student
	for _, link := range links {
		if len(present)+len(missing) == web.MaxChildren || slices.ContainsFunc(present, sameChildAs(model.Student{ChildID: link.ChildID})) {
			continue
		}
		places, err := h.Students.Places(ctx, link.ChildID)
		if err != nil {
			return false, err
		}
		held := slices.ContainsFunc(places, func(place students.Place) bool { return slices.Contains(hold.Students, place.ID) })
		if place, _ := h.wanted(c, places, 0); place != nil && !held {
			missing = append(missing, place.Student)
		}
	}
	if len(missing) == 0 {
		return false, nil
	}
	// A link that was removed meanwhile must not get the session that followed its removal.
	if links, err = h.Readers.Links(ctx, reader); err != nil {
		return false, err
	}
	for _, student := range slices.Backward(missing) {
		if at := slices.IndexFunc(links, func(link model.ReaderLink) bool { return link.ChildID == student.ChildID }); at >= 0 {
			if err := h.remember(c, student, links[at].AdmissionID); err != nil {
				return false, err
			}
		}
	}
	if len(present) > 0 {
		return true, h.Sessions.AddChild(c, web.ChildOf(present[0]))
	}
	return true, nil
}

// arrivedByWeChat reports whether the sign-in page has nothing left to ask. A reader who came from an app still has a slip to enter.
func (h Handlers) arrivedByWeChat(c echo.Context) bool {
	brought, _ := c.Get(broughtKey).(bool)
	return brought && web.FlashOf(c).Key != "reader_new"
}

// leadFamily is lead for several children. It chooses the one whose page was asked for, or else one in that page's campaign.
func (h Handlers) leadFamily(c echo.Context) error {
	present, err := h.present(c)
	if err != nil {
		return err
	}
	var chosen model.Student
	var chosenPlaces students.Places
	best := -1
	for _, student := range present {
		places, err := h.Students.Places(c.Request().Context(), student.ChildID)
		if err != nil {
			return err
		}
		fit := 0
		if place, _ := h.wanted(c, places, 0); place != nil && h.ReturnsTo(c, place.Campaign) {
			if fit = 1; h.ReturnsFor(c) == views.ID(place.ID) {
				fit = 2
			}
		}
		if fit > best {
			chosen, chosenPlaces, best = student, places, fit
		}
	}
	if chosen.ID == 0 { // there are only requests
		return web.Redirect(c, paths.ChooseCampaign)
	}
	if err := h.Sessions.AddChild(c, web.ChildOf(chosen)); err != nil {
		return err
	}
	var flash web.Flash
	if web.FlashOf(c).Key == "signed_out_form" { // or the family would think that it had checked in
		flash.Key = "wechat_form_unsent"
	}
	return h.lead(c, chosenPlaces, 0, flash)
}

// SignInByWeChat answers the sign-in page's button, which also ends a sign-out's hold.
func (h Handlers) SignInByWeChat(c echo.Context) error {
	if err := h.Sessions.HoldFamily(c, false); err != nil {
		return err
	}
	return h.RetryWeChat(c, paths.SignIn)
}

// renewLinked signs a child in again whose sign-in here was ended by the removal of somebody else's link, while a sibling's went on.
// Without it, no page would lead to the sign-in page. valid counts the device's children who are still signed in.
func (h Handlers) renewLinked(c echo.Context, valid int) (bool, error) {
	reader := h.LastWeChatReader(c)
	if reader.ID == "" || len(h.Sessions.Children(c)) <= max(valid, 1) {
		return false, nil
	}
	return h.bringLinked(c, reader)
}

// signOutForNewReader signs out the children whom a partner's new reader must not get: all but those linked to this phone's WeChat.
func (h Handlers) signOutForNewReader(c echo.Context) error {
	var kept []model.Student
	if reader := h.LastWeChatReader(c); reader.ID != "" {
		// After an error nobody is kept, which is safe.
		linked, _ := h.Readers.Children(c.Request().Context(), reader)
		present, _ := h.present(c)
		kept = slices.DeleteFunc(present, func(student model.Student) bool { return !slices.Contains(linked, student.ChildID) })
	}
	h.Sessions.SignOutAll(c)
	for _, student := range slices.Backward(kept) {
		if err := h.Sessions.AddChild(c, web.ChildOf(student)); err != nil {
			return err
		}
	}
	return nil
}
