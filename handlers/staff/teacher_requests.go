package staff

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/core/access"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/services/staff/accounts"
	"daka/views"
	pages "daka/views/staff"
)

// openTeacherLink returns the request's link with its school, and a page whose actor is zero unless staff are signed in.
func (h Handlers) openTeacherLink(c echo.Context) (link accounts.TeacherLink, school accounts.AskedSchool, page pages.Page, err error) {
	ctx, page := c.Request().Context(), anonymous(c)
	link.Token = c.Param("secret")
	if link.SchoolID, err = web.ID(c, "school"); err != nil {
		return link, school, page, err
	}
	if school, err = h.Accounts.OpenTeacherLink(ctx, link); err != nil {
		return link, school, page, err
	}
	if page.Actor, err = h.Accounts.Resume(ctx, h.Sessions.Staff(c)); problem.Is(err, problem.SignedOut) {
		err = nil
	}
	return link, school, page, err
}

// AskToTeachForm is the page of a school's link for teachers. A browser that has asked already is told what became of its request.
func (h Handlers) AskToTeachForm(c echo.Context) error {
	_, school, page, err := h.openTeacherLink(c)
	if err != nil {
		return err
	}
	step, receipt := c.QueryParam("step"), h.Sessions.TeacherRequest(c)
	if step == pages.SignInStep && page.Actor.ID == 0 {
		return h.AskToSignIn(c, nil)
	}
	if step != "" || receipt.SchoolID != school.ID {
		return web.Render(c, pages.AskToTeach(page, school, false, views.Form{}))
	}
	request, err := h.Accounts.OwnRequest(c.Request().Context(), receipt)
	if err != nil {
		return err
	}
	if request.ID == 0 || request.StaffID != page.Actor.ID {
		role, _ := page.Actor.RoleIn(school.CampaignID)
		return web.Render(c, pages.AskToTeach(page, school, request.ID == 0 && role == access.Outsider, views.Form{}))
	}
	return web.Render(c, pages.OwnTeacherRequest(page, school, request))
}

type askToTeachForm struct {
	Account  string `form:"account"` // the ID of whoever was signed in when the form was shown
	Name     string `form:"staff_name"`
	Login    string `form:"email"`
	Password string `form:"password"`
	Classes  string `form:"class"`
}

// AskToTeach stores a teacher's request, and redirects to its four digits.
func (h Handlers) AskToTeach(c echo.Context) error {
	link, school, page, err := h.openTeacherLink(c)
	if err != nil {
		return err
	}
	posted, err := web.BindForm[askToTeachForm](c)
	if err != nil {
		return err
	}
	formPage := func(form views.Form) templ.Component { return pages.AskToTeach(page, school, false, form) }
	if posted.Account != pages.AskerOf(page) {
		return web.RenderFormError(c, problem.New(problem.Conflict, "asker_switched"), formPage)
	}
	request, err := h.Accounts.AskToTeach(c.Request().Context(), link, page.Actor, accounts.Asking{
		Name: posted.Name, Login: posted.Login, Password: posted.Password, Address: c.RealIP(),
		Classes: postedClasses(c.Request().PostForm, posted.Classes),
	})
	if err != nil {
		return web.RenderFormError(c, err, formPage)
	}
	if err := h.Sessions.SetTeacherRequest(c, accounts.Receipt{SchoolID: school.ID, ID: request.ID, AskedAt: request.AskedAt}); err != nil {
		return err
	}
	return web.RedirectWithFlash(c, paths.TeacherLink(link.SchoolID, link.Token), web.Flash{Key: "teacher_asked"})
}

func (h Handlers) askingTeachers(r Request, schoolID int64) (teachers pages.AskingTeachers, err error) {
	if teachers.Link, err = h.Accounts.TeacherLinkOf(r.ctx, r.actor, r.campaign.ID, schoolID); err != nil {
		return teachers, err
	}
	teachers.Address = h.Origin(r) + paths.TeacherLink(schoolID, teachers.Link.Token)
	teachers.Waiting, err = h.Accounts.WaitingTeachers(r.ctx, r.actor, r.campaign.ID, schoolID)
	return teachers, err
}

// ReplaceTeacherLink withdraws a school's link for teachers, and shows the new one.
func (h Handlers) ReplaceTeacherLink(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	if err := h.Accounts.ReplaceTeacherLink(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return err
	}
	return r.done(r.admin().School(id), "teacher_link_replaced")
}

func (r Request) schoolAndAsker() (schoolID, requestID int64, err error) {
	if schoolID, err = web.ID(r, "school"); err != nil {
		return 0, 0, err
	}
	requestID, err = web.ID(r, "asker")
	return schoolID, requestID, err
}

// ApproveTeacher gives a teacher the classes that they asked for.
func (h Handlers) ApproveTeacher(r Request) error {
	schoolID, id, err := r.schoolAndAsker()
	if err != nil {
		return err
	}
	handover, err := h.Accounts.ApproveTeacher(r.ctx, r.actor, r.campaign.ID, schoolID, id)
	if err != nil {
		return err
	}
	if handover.Voided {
		return h.handOver(r, handover, r.admin().School(schoolID))
	}
	return r.done(r.admin().School(schoolID), "teacher_approved")
}

// DeclineTeacher refuses a teacher's request.
func (h Handlers) DeclineTeacher(r Request) error {
	schoolID, id, err := r.schoolAndAsker()
	if err != nil {
		return err
	}
	if err := h.Accounts.DeclineTeacher(r.ctx, r.actor, r.campaign.ID, schoolID, id); err != nil {
		return err
	}
	return r.done(r.admin().School(schoolID), "teacher_declined")
}
