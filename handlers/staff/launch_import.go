package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/uploads"
	"daka/services/platform/sheet"
	"daka/services/school/onboarding"
	"daka/views"
	pages "daka/views/staff"
)

// withStaffFile serves the routes that two imports share: a campaign's schools, and one school's teachers.
func (h Handlers) withStaffFile(r Request, next func(pages.StaffFile) error) error {
	id, err := r.schoolIfAny()
	if err != nil {
		return err
	}
	school, err := h.Onboarding.School(r.ctx, r.actor, r.campaign.ID, id)
	if err != nil {
		return err
	}
	file := pages.SchoolsFile(r.admin())
	if id != 0 {
		file = pages.TeachersFile(r.admin(), school)
	}
	file.Mails = h.Accounts.SendsMail
	return next(file)
}

// StaffFileForm asks for a file of schools or of teachers.
func (h Handlers) StaffFileForm(r Request) error {
	return h.withStaffFile(r, func(file pages.StaffFile) error {
		return web.Render(r, pages.StaffFileUpload(r.page(), file, views.Form{}))
	})
}

// StaffFileTemplate sends an empty workbook with that file's columns.
func (h Handlers) StaffFileTemplate(r Request) error {
	return h.withStaffFile(r, func(file pages.StaffFile) error {
		page := r.page()
		if file.School.ID == 0 {
			return r.sendTemplate("schools",
				page.T("th.school"), page.T("th.district"), page.T("th.coordinator"), page.T("th.email"), page.T("th.mobile"))
		}
		return r.sendTemplate("teachers", page.T("th.teacher"), page.T("th.email"), page.T("th.class"), page.T("th.mobile"))
	})
}

// staffFileForm refers to a file that has been uploaded already.
type staffFileForm struct {
	Ticket   uploads.Ticket `form:"ticket"`
	Encoding string         `form:"encoding"`
}

// PreviewStaffFile stores an uploaded file, or finds an earlier upload by its ticket, and previews the import.
func (h Handlers) PreviewStaffFile(r Request) error {
	return h.withStaffFile(r, func(file pages.StaffFile) error {
		posted, err := web.BindForm[staffFileForm](r)
		if err != nil {
			return err
		}
		file.Ticket = posted.Ticket
		if file.Ticket == "" {
			if file.Ticket, err = h.storeUpload(r); err != nil {
				return web.RenderFormError(r, err, func(form views.Form) templ.Component { return pages.StaffFileUpload(r.page(), file, form) })
			}
		}
		return h.previewStaffFile(r, file, posted, nil)
	})
}

func (h Handlers) withSource(r Request, file pages.StaffFile, encoding string, use func(onboarding.Source) error) error {
	return h.Rosters.WithUpload(r.ctx, r.actor, r.campaign.ID, file.Ticket, func(content []byte) error {
		return use(onboarding.Source{File: content, Encoding: encoding, SchoolID: file.School.ID})
	})
}

func (h Handlers) previewStaffFile(r Request, file pages.StaffFile, posted staffFileForm, refusal error) error {
	var plan onboarding.Plan
	err := h.withSource(r, file, posted.Encoding, func(source onboarding.Source) (err error) {
		if plan, err = h.Onboarding.Plan(r.ctx, r.actor, r.campaign.ID, source); err != nil {
			return err
		}
		return plan.Problems.Err()
	})
	page := r.pageAt(file.Path)
	if err != nil {
		file.Undecodable = sheet.IsEncodingProblem(err)
		if !file.Undecodable && posted.Ticket == "" {
			_ = h.Rosters.Discard(r.ctx, r.actor, r.campaign.ID, file.Ticket) // or else it expires within the hour
		}
		return web.RenderFormError(r, err, func(form views.Form) templ.Component { return pages.StaffFileUpload(page, file, form) })
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		return pages.StaffFilePlan(page, file, plan, form.Over(web.Posted(r)))
	})
}

// ImportStaffFile imports the file as it was previewed.
func (h Handlers) ImportStaffFile(r Request) error {
	return h.withStaffFile(r, func(file pages.StaffFile) error {
		posted, err := web.BindForm[staffFileForm](r)
		if err != nil {
			return err
		}
		file.Ticket = posted.Ticket
		err = h.withSource(r, file, posted.Encoding, func(source onboarding.Source) error {
			source.HolderKeys = r.Request().PostForm[pages.SamePersonField]
			return h.Onboarding.Import(r.ctx, r.actor, r.campaign.ID, source, r.confirmation())
		})
		if web.IsUserError(err) {
			return h.previewStaffFile(r, file, posted, err)
		}
		if err != nil {
			return err
		}
		_ = h.Rosters.Discard(r.ctx, r.actor, r.campaign.ID, file.Ticket) // or else it expires within the hour
		if h.Accounts.SendsMail {
			return r.done(file.Back, "staff_imported_mailed")
		}
		return r.done(file.Back, "staff_imported")
	})
}
