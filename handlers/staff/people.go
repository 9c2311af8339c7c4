package staff

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/access"
	"daka/services/platform/paths"
	"daka/services/staff/accounts"
	"daka/views"
	pages "daka/views/staff"
)

func (h Handlers) loadPeople(r Request, page pages.Page) (formPage, error) {
	number, err := r.pageNumber()
	if err != nil {
		return nil, err
	}
	people, err := h.Accounts.People(r.ctx, r.actor, r.QueryParam("q"), number)
	if err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.People(page, people, r.QueryParam("q"), form) }, nil
}

// People lists all staff.
func (h Handlers) People(r Request) error { return r.showBlank(h.loadPeople) }

// handOver shows a one-time link in the response to the POST, so that the link never enters an address or a log.
func (h Handlers) handOver(r Request, handover accounts.Handover, back string) error {
	return web.Render(r, pages.Handover(r.pageAt(back), handover, accounts.LinkAt(h.Origin(r), handover.Token)))
}

// InviteAdministrator invites an email address as an administrator.
func (h Handlers) InviteAdministrator(r Request) error {
	form, err := web.BindForm[loginForm](r)
	if err != nil {
		return err
	}
	handover, err := h.Accounts.InviteAdministrator(r.ctx, r.actor, form.Login, form.HolderKey)
	if err != nil {
		return r.renderFormError(err, h.loadPeople, paths.AdminPeople)
	}
	return h.handOver(r, handover, paths.AdminPeople)
}

// ResetPerson makes a password reset link for any account.
func (h Handlers) ResetPerson(r Request) error {
	id, err := web.ID(r, "person")
	if err != nil {
		return err
	}
	handover, err := h.Accounts.Reset(r.ctx, r.actor, id)
	if err != nil {
		return err
	}
	return h.handOver(r, handover, paths.AdminPeople)
}

// DemotePerson takes the administrator role from a person.
func (h Handlers) DemotePerson(r Request) error { return r.dismiss(h.Accounts.Demote, "role_removed") }

// RemovePerson removes an account.
func (h Handlers) RemovePerson(r Request) error {
	return r.dismiss(h.Accounts.Remove, "account_removed")
}

func (r Request) dismiss(remove func(context.Context, access.Actor, int64) error, flashKey string) error {
	id, err := web.ID(r, "person")
	if err != nil {
		return err
	}
	if err := remove(r.ctx, r.actor, id); err != nil {
		return err
	}
	return r.done(paths.AdminPeople, flashKey)
}

// schoolInvitationForm also has a box for each class that the school has, named after it.
type schoolInvitationForm struct {
	Login     string `form:"email"`
	Name      string `form:"staff_name"`
	Role      string `form:"role"`
	HolderKey string `form:"same_person"`
	Classes   string `form:"class"` // one on each line
}

// InviteToSchool invites a coordinator or a teacher.
func (h Handlers) InviteToSchool(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	form, err := web.BindForm[schoolInvitationForm](r)
	if err != nil {
		return err
	}
	handover, err := h.Accounts.InviteToSchool(r.ctx, r.actor, accounts.Invitation{
		CampaignID: r.campaign.ID, SchoolID: id, Login: form.Login, Name: form.Name, Coordinator: form.Role == "coordinator",
		Classes: postedClasses(r.Request().PostForm, form.Classes), HolderKey: form.HolderKey,
	})
	if err != nil {
		return r.renderFormError(err, h.loadSchool, r.admin().School(id))
	}
	return h.handOver(r, handover, r.admin().School(id))
}

// postedClasses returns the classes that were ticked, and then the lines that were typed.
func postedClasses(form map[string][]string, typed string) (classes []string) {
	for _, name := range slices.Sorted(maps.Keys(form)) {
		if class, ticked := strings.CutPrefix(name, pages.ClassBoxPrefix); ticked {
			classes = append(classes, class)
		}
	}
	return append(classes, strings.Split(typed, "\n")...)
}

func (r Request) schoolAndPerson() (schoolID, staffID int64, err error) {
	if schoolID, err = web.ID(r, "school"); err != nil {
		return 0, 0, err
	}
	staffID, err = web.ID(r, "person")
	return schoolID, staffID, err
}

// ResetInSchool makes a password reset link for one of a school's staff.
func (h Handlers) ResetInSchool(r Request) error {
	schoolID, staffID, err := r.schoolAndPerson()
	if err != nil {
		return err
	}
	handover, err := h.Accounts.ResetInSchool(r.ctx, r.actor, r.campaign.ID, schoolID, staffID)
	if err != nil {
		return err
	}
	return h.handOver(r, handover, r.admin().School(schoolID))
}

type removeFromSchoolForm struct {
	Class string `form:"class"`
	Back  string `form:"back"`
}

// RemoveFromSchool takes a class, or a whole role, from one of a school's staff.
func (h Handlers) RemoveFromSchool(r Request) error {
	schoolID, staffID, err := r.schoolAndPerson()
	if err != nil {
		return err
	}
	form, err := web.BindForm[removeFromSchoolForm](r)
	if err != nil {
		return err
	}
	if err := h.Accounts.RemoveFromSchool(r.ctx, r.actor, r.campaign.ID, schoolID, staffID, form.Class); err != nil {
		return err
	}
	if form.Back == "people" {
		return r.done(paths.AdminPeople, "role_removed")
	}
	return r.done(r.admin().School(schoolID), "role_removed")
}
