package staff

import (
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/enrolment"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/school/schools"
	"daka/views"
	pages "daka/views/staff"
)

// Enrolments lists the sizes that the boards divide by.
func (h Handlers) Enrolments(r Request) error { return h.showEnrolments(r, nil) }

func (h Handlers) showEnrolments(r Request, refusal error) error {
	sizes, err := h.Schools.Enrolments(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return err
	}
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	matches := enrolment.SchoolMatcher(r.QueryParam("q"))
	sizes = slices.DeleteFunc(sizes, func(school schools.Enrolment) bool { return !matches(school.District, school.School) })
	page := func(form views.Form) templ.Component {
		form = form.Over(map[string]string{"row": r.Param("school"), "q": r.QueryParam("q")}) // row is the one whose form was refused
		return pages.Enrolments(r.pageAt(enrolmentsAt(r, number)), model.PageOf(sizes, number), form)
	}
	return web.RenderFormError(r, refusal, page)
}

func enrolmentsAt(r Request, number int) string {
	address := paths.WithQuery(r.admin().Enrolments(), "page", strconv.Itoa(number))
	if query := r.QueryParam("q"); query != "" {
		return paths.WithQuery(address, "q", query)
	}
	return address
}

type lockEnrolmentsForm struct {
	Locked web.Checkbox `form:"locked"`
}

// LockEnrolments locks or unlocks every school's size.
func (h Handlers) LockEnrolments(r Request) error {
	posted, err := web.BindForm[lockEnrolmentsForm](r)
	if err != nil {
		return err
	}
	if err := h.Schools.LockEnrolments(r.ctx, r.actor, r.campaign.ID, bool(posted.Locked)); err != nil {
		return h.showEnrolments(r, err)
	}
	return r.done(r.admin().Enrolments(), "saved")
}

type enrolmentForm struct {
	Enrolment string `form:"enrolment"`
}

// SetEnrolment locks one school's size at the posted number.
func (h Handlers) SetEnrolment(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	posted, err := web.BindForm[enrolmentForm](r)
	if err != nil {
		return err
	}
	if err := h.Schools.SetEnrolment(r.ctx, r.actor, r.campaign.ID, id, posted.Enrolment); err != nil {
		return h.showEnrolments(r, err)
	}
	return r.done(enrolmentsAt(r, number), "saved")
}
