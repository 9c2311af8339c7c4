package staff

import (
	"cmp"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/school/classes"
	"daka/views"
	pages "daka/views/staff"
)

// ClassList shows a school's classes. An administrator first chooses the school.
func (h Handlers) ClassList(r Request) error {
	schoolID, err := r.optionalQueryID("school")
	if err != nil {
		return err
	}
	role, scope := r.actor.RoleIn(r.campaign.ID)
	schoolID = cmp.Or(schoolID, scope.SchoolID)
	if schoolID == 0 {
		return h.chooseSchoolOfClasses(r)
	}
	today, err := h.Classes.TodayInSchool(r.ctx, r.actor, r.campaign, schoolID)
	if err != nil {
		return err
	}
	if role == access.Teacher && len(today.Classes) == 1 {
		return web.Redirect(r, r.page().ClassAddress(schoolID, today.Classes[0].Name))
	}
	page := r.page()
	if role >= access.Coordinator && campaigns.Editable(r.campaign) {
		all, err := h.Classes.List(r.ctx, r.actor, r.campaign.ID, schoolID)
		if err != nil {
			return err
		}
		page.Warning = pages.EditableClasses(page, all, h.Now())
	}
	return web.Render(r, pages.ClassList(page, today))
}

func (h Handlers) chooseSchoolOfClasses(r Request) error {
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	schools, err := h.Classes.Schools(r.ctx, r.actor, r.campaign.ID, r.QueryParam("q"), number)
	if err != nil {
		return err
	}
	joined, err := h.Classes.Joined(r.ctx, r.actor, r.campaign.ID, 0, 1)
	if err != nil {
		return err
	}
	return web.Render(r, pages.ClassSchools(r.page(), filled(web.Queried(r)), schools, len(joined.Items) > 0))
}

// ClassToday shows who in a class has checked in.
func (h Handlers) ClassToday(r Request) error {
	today, err := h.classOf(r)
	if err != nil {
		return err
	}
	return h.showClass(r, today, nil, nil)
}

// showClass shows a class's page, with the refusal of one of its forms if there is one.
func (h Handlers) showClass(r Request, today classes.Today, refusal error, ticked []int64) error {
	if refusal != nil && !web.IsUserError(refusal) {
		return refusal
	}
	label := today.Classes[0].Name
	inbox, err := h.JoinRequests.Inbox(r.ctx, r.actor, r.campaign.ID, today.School.ID, label)
	if err != nil {
		return err
	}
	page := r.page()
	if refusal != nil {
		page.Address = page.ClassAddress(today.School.ID, label)
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.ClassToday(page, today, inbox, h.Origin(r), form.Unmarked(), ticked)
	})
}

func (h Handlers) classOf(r Request) (classes.Today, error) {
	schoolID, err := web.ID(r, "school")
	if err != nil {
		return classes.Today{}, err
	}
	return h.Classes.TodayInClass(r.ctx, r.actor, r.campaign, schoolID, r.QueryParam("class"))
}

type recordClassForm struct {
	Day      string  `form:"day"`
	Students []int64 `form:"student"`
}

// RecordClass checks the ticked children in.
func (h Handlers) RecordClass(r Request) error {
	today, err := h.classOf(r)
	if err != nil {
		return err
	}
	posted, err := web.BindForm[recordClassForm](r)
	if err != nil {
		return err
	}
	batch := classes.Batch{SchoolID: today.School.ID, Class: today.Classes[0].Name, Day: posted.Day, Students: posted.Students}
	address := r.page().ClassAddress(batch.SchoolID, batch.Class)
	switch recorded, err := h.Classes.RecordCheckins(r.ctx, r.actor, r.campaign, batch); {
	case err != nil:
		if batch.Day != today.Day.String() {
			batch.Students = nil // another day's ticks say nothing about today
		}
		return h.showClass(r, today, err, batch.Students)
	case recorded == 0:
		return r.done(address, "class_already")
	default:
		return r.done(address, "class_recorded")
	}
}

// Slips shows sign-in slips, ready to print.
func (h Handlers) Slips(r Request) (err error) {
	var printing classes.SlipSelection
	if printing.SchoolID, err = web.ID(r, "school"); err != nil {
		return err
	}
	if printing.StudentID, err = r.optionalQueryID("student"); err != nil {
		return err
	}
	if class, named := web.Queried(r)["class"]; named {
		printing.Class = &class
	}
	slips, err := h.Classes.Slips(r.ctx, r.actor, r.campaign.ID, printing)
	if err != nil {
		return err
	}
	return web.Render(r, pages.Slips(r.page(), printing.SchoolID, slips, h.Origin(r)))
}
