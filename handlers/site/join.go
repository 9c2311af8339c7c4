package site

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/family/students"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/site"
)

func (h Handlers) invitation(c echo.Context) (students.JoinLink, students.Invitation, error) {
	schoolID, err := web.ID(c, "school")
	if err != nil {
		return students.JoinLink{}, students.Invitation{}, err
	}
	link := students.JoinLink{SchoolID: schoolID, Token: c.Param("token")}
	invitation, err := h.Students.Invitation(c.Request().Context(), web.Campaign(c), link)
	return link, invitation, err
}

// JoinForm asks a family for the child's name and class.
func (h Handlers) JoinForm(c echo.Context) error {
	if campaign := web.Campaign(c); campaign.Draft { // staff see what families see
		return h.NotOpenYet(c, campaign)
	}
	_, invitation, err := h.invitation(c)
	if err != nil {
		return err
	}
	page, err := h.addingPage(c, 0)
	if err != nil {
		return err
	}
	return web.Render(c, pages.Join(page, invitation, views.Form{}))
}

type joinForm struct {
	Name       string `form:"name"`
	Class      string `form:"class"`
	OtherClass string `form:"other_class"`
}

// Join adds a child through a school's join link, signs them in, and redirects to their code.
func (h Handlers) Join(c echo.Context) error {
	link, invitation, err := h.invitation(c)
	if err != nil {
		return err
	}
	posted, err := web.BindForm[joinForm](c)
	if err != nil {
		return err
	}
	page, err := h.addingPage(c, 0)
	joinPage := func(form views.Form) templ.Component { return pages.Join(page, invitation, form) }
	if err != nil {
		return web.RenderFormError(c, err, joinPage)
	}
	class, err := invitation.Class(posted.Class, posted.OtherClass)
	if err != nil {
		return web.RenderFormError(c, err, joinPage)
	}
	student, err := h.Students.Join(c.Request().Context(), web.Campaign(c), link, posted.Name, class, c.RealIP())
	if err != nil {
		return web.RenderFormError(c, err, joinPage)
	}
	if err := h.remember(c, student, 0); err != nil {
		return err
	}
	if _, err := h.offerLink(c, student); err != nil { // KeepCode leads on to the offer
		return err
	}
	if _, err := h.offerWeChat(c, student); err != nil {
		return err
	}
	return web.RedirectWithFlash(c, campaignPaths(c).For(student.ID).Code(), web.Flash{Key: "joined"})
}

// KeepCode shows a new student the code to keep.
func (h Handlers) KeepCode(c echo.Context, student model.Student) error {
	code, err := h.Students.Code(student)
	if err != nil {
		return err
	}
	next := campaignPaths(c).For(student.ID).Me()
	switch {
	case h.visiting(c).Offered == student.ChildID:
		next = paths.LinkReader
	case h.Sessions.WeChatOffered(c, student.ChildID):
		next = paths.WeChatLinkFor(student.ChildID)
	}
	return web.Render(c, pages.KeepCode(web.Page(c), student, code, next))
}
