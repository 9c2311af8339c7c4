package site

import (
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/partner/readers"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	pages "daka/views/site"
)

func (h Handlers) linkedTo(c echo.Context, reader readers.Reader, student model.Student) (bool, error) {
	if reader.ID == "" {
		return false, nil
	}
	linked, err := h.Readers.Children(c.Request().Context(), reader)
	return slices.Contains(linked, student.ChildID), err
}

// offerWeChat opens the offer to link a child who has just signed in inside WeChat, and reports whether there is one.
// The child's Today page repeats it until it is answered.
func (h Handlers) offerWeChat(c echo.Context, student model.Student) (bool, error) {
	if !h.InWeChat(c) {
		return false, nil
	}
	reader, _ := h.WeChatReader(c)
	if linked, err := h.linkedTo(c, reader, student); linked || err != nil {
		return false, err
	}
	return true, h.Sessions.OpenWeChatOffer(c, student.ChildID)
}

// childToLink returns the signed-in child whom the field "child" names.
func (h Handlers) childToLink(c echo.Context) (model.Student, error) {
	childID, err := strconv.ParseInt(c.FormValue("child"), 10, 64)
	if err != nil {
		return model.Student{}, problem.New(problem.Invalid, "bad_request")
	}
	present, err := h.present(c)
	if err != nil {
		return model.Student{}, err
	}
	at := slices.IndexFunc(present, sameChildAs(model.Student{ChildID: childID}))
	if at < 0 {
		return model.Student{}, problem.New(problem.Conflict, "wechat_offer_gone")
	}
	return present[at], nil
}

// leaveOffer goes on to the child's own pages.
func (h Handlers) leaveOffer(c echo.Context, student model.Student, flash web.Flash) error {
	places, err := h.Students.Places(c.Request().Context(), student.ChildID)
	if err != nil {
		return err
	}
	if err := h.Sessions.AddChild(c, web.ChildOf(student)); err != nil { // a sibling may have been chosen in another tab
		return err
	}
	return h.lead(c, places, 0, flash)
}

func (h Handlers) closeOffer(c echo.Context, student model.Student, flash web.Flash) error {
	if err := h.Sessions.CloseWeChatOffer(c, student.ChildID); err != nil {
		return err
	}
	return h.leaveOffer(c, student, flash)
}

// StartWeChatLink answers the buttons on the Today page and the guardian's page.
func (h Handlers) StartWeChatLink(c echo.Context) error {
	student, err := h.childToLink(c)
	if err != nil {
		return err
	}
	return h.RetryWeChat(c, paths.WeChatLinkFor(student.ChildID))
}

// WeChatLinkForm asks the guardian whether this WeChat account may sign in as their child. While WeChat is away, it steps aside.
func (h Handlers) WeChatLinkForm(c echo.Context) error {
	student, err := h.childToLink(c)
	if problem.Is(err, problem.Conflict) { // the page was shared
		return web.Redirect(c, paths.ChooseCampaign)
	}
	if err != nil {
		return err
	}
	reader, known := h.WeChatReader(c)
	linked, err := h.linkedTo(c, reader, student)
	switch {
	case err != nil:
		return err
	case linked && web.AskedForWeChat(c):
		return h.closeOffer(c, student, web.Flash{Key: "wechat_linked"})
	case linked:
		return h.closeOffer(c, student, web.Flash{})
	case known:
		return web.Render(c, pages.LinkWeChat(web.Page(c), student))
	case web.AskedForWeChat(c):
		return h.leaveOffer(c, student, web.Flash{Key: "wechat_link_failed"})
	default:
		return h.leaveOffer(c, student, web.Flash{})
	}
}

// LinkWeChat records the guardian's agreement, and links this WeChat account to the child.
func (h Handlers) LinkWeChat(c echo.Context) error {
	posted, err := web.BindForm[reminderForm](c)
	if err != nil {
		return err
	}
	student, err := h.childToLink(c)
	if err != nil {
		return err
	}
	reader, known := h.WeChatReader(c)
	if !known { // the page has been open for long
		return h.RetryWeChat(c, paths.WeChatLinkFor(student.ChildID))
	}
	account := h.WeChat.Account()
	remind := bool(posted.Remind) && account.Reminds()
	if err := h.Readers.Link(c.Request().Context(), account.Partner, reader.ID, student, remind); err != nil {
		return err
	}
	return h.closeOffer(c, student, web.Flash{Key: "wechat_linked"})
}

// DeclineWeChat answers "Not now".
func (h Handlers) DeclineWeChat(c echo.Context) error {
	student, err := h.childToLink(c)
	if err != nil {
		return err
	}
	return h.closeOffer(c, student, web.Flash{})
}
