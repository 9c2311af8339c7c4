package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/staff"
)

type staffNameForm struct {
	Name string `form:"staff_name"`
}

// SaveOwnName stores the actor's name.
func (h Handlers) SaveOwnName(r Request) error {
	form, err := web.BindForm[staffNameForm](r)
	if err != nil {
		return err
	}
	if err := h.Accounts.SetOwnName(r.ctx, r.actor, form.Name); err != nil {
		return r.renderFormError(err, h.loadAccount, paths.AdminAccount)
	}
	return r.done(paths.AdminAccount, "saved")
}

func (h Handlers) loadStaffName(r Request, page pages.Page) (formPage, error) {
	schoolID, staffID, err := r.schoolAndPerson()
	if err != nil {
		return nil, err
	}
	person, err := h.Accounts.Nameable(r.ctx, r.actor, r.campaign.ID, schoolID, staffID)
	if err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.StaffName(page, schoolID, person, form) }, nil
}

// StaffNameForm shows the name of one of a school's staff, for editing.
func (h Handlers) StaffNameForm(r Request) error { return r.showBlank(h.loadStaffName) }

// SaveStaffName stores the name of one of a school's staff.
func (h Handlers) SaveStaffName(r Request) error {
	schoolID, staffID, err := r.schoolAndPerson()
	if err != nil {
		return err
	}
	form, err := web.BindForm[staffNameForm](r)
	if err != nil {
		return err
	}
	if err := h.Accounts.NameInSchool(r.ctx, r.actor, r.campaign.ID, schoolID, staffID, form.Name); err != nil {
		return r.renderFormError(err, h.loadStaffName, r.admin().NameInSchool(schoolID, staffID))
	}
	return r.done(r.admin().School(schoolID), "saved")
}
