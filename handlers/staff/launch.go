package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/platform/sheet"
	"daka/services/school/onboarding"
	"daka/views"
	pages "daka/views/staff"
)

// Launch shows how far each school has come.
func (h Handlers) Launch(r Request) error {
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	progress, err := h.Onboarding.Progress(r.ctx, r.actor, r.campaign, web.Queried(r))
	content := pages.LaunchContent{Progress: progress, Shown: model.PageOf(progress.Schools, number), Mails: h.Accounts.SendsMail}
	if r.actor.Administrator {
		h.WarnIfUnreachable(r) // for the invitations' links
	}
	return web.RenderFormError(r, err, func(form views.Form) templ.Component {
		form.Values = web.Queried(r)
		return pages.Launch(r.page(), content, form)
	})
}

// ExportLaunch sends the launch page's table as a file.
func (h Handlers) ExportLaunch(r Request) error {
	return r.download("launch", func(out sheet.Writer) error {
		return h.Onboarding.ExportProgress(r.ctx, r.actor, r.campaign, web.Queried(r), out)
	})
}

// schoolIfAny returns the route's school, or 0 for a route of the whole campaign.
func (r Request) schoolIfAny() (int64, error) {
	if r.Param("school") == "" {
		return 0, nil
	}
	return web.ID(r, "school")
}

// audience returns who is to be invited (a school's teachers, or the coordinators on the launch page), and the page to return to.
func (r Request) audience() (who onboarding.Audience, back string, err error) {
	if who.SchoolID, err = r.schoolIfAny(); err != nil {
		return who, "", err
	}
	if who.SchoolID != 0 {
		return who, r.admin().School(who.SchoolID), nil
	}
	if r.QueryParam("everyone") == "" {
		who.Filter = web.Queried(r)
	}
	return who, paths.WithValues(r.admin().Launch(), pages.LaunchQuery(web.Queried(r))), nil
}

// ExportInvitations sends a file with the links of the staff who haven't accepted their invitation.
func (h Handlers) ExportInvitations(r Request) error {
	who, _, err := r.audience()
	if err != nil {
		return err
	}
	return r.download("invitations", func(out sheet.Writer) error {
		return h.Onboarding.ExportInvitations(r.ctx, r.actor, r.campaign, who, h.Origin(r), r.QueryParam("all_columns") != "", out)
	})
}

// InvitationMessages shows the same links, each in a message that is ready to send.
func (h Handlers) InvitationMessages(r Request) error {
	who, back, err := r.audience()
	if err != nil {
		return err
	}
	invitations, err := h.Onboarding.Invitations(r.ctx, r.actor, r.campaign, who)
	if err != nil {
		return err
	}
	h.WarnIfUnreachable(r)
	return web.Render(r, pages.InvitationMessages(r.pageAt(back), invitations, h.Origin(r)))
}

// InviteAgain mails the staff who haven't accepted their invitation.
func (h Handlers) InviteAgain(r Request) error {
	who, back, err := r.audience()
	if err != nil {
		return err
	}
	count, err := h.Onboarding.InviteAgain(r.ctx, r.actor, r.campaign, who)
	if err != nil {
		return err
	}
	return web.RedirectWithFlash(r, back, web.Flash{Key: "invited_again", Count: count})
}

// ParentsLetter shows a school's letter to parents, ready to print.
func (h Handlers) ParentsLetter(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	school, err := h.Schools.Find(r.ctx, r.actor, r.campaign.ID, id)
	if err != nil {
		return err
	}
	return web.Render(r, pages.ParentsLetter(r.page(), school, h.Origin(r), h.joinLink(r, school)))
}
