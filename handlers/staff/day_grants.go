package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/daygrants"
	"daka/views"
	pages "daka/views/staff"
)

// DayGrantsPage offers to grant a day, and lists the days that were granted.
func (h Handlers) DayGrantsPage(r Request) error { return r.showBlank(h.dayGrantsPage) }

func (h Handlers) dayGrantsPage(r Request, page pages.Page) (formPage, error) {
	grants, err := h.DayGrants.List(r.ctx, r.actor, r.campaign.ID)
	if err != nil {
		return nil, err
	}
	number, err := r.pageNumber()
	if err != nil {
		return nil, err
	}
	content := pages.DayGrantsContent{Grants: model.PageOf(grants, number)}
	if content.Schools, err = h.schoolChoices(r); err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.DayGrants(page, content, form) }, nil
}

// GrantDay previews a grant, and makes it once the preview is confirmed.
func (h Handlers) GrantDay(r Request) error {
	posted, err := web.BindForm[daygrants.Form](r)
	if err != nil {
		return err
	}
	if r.returnsToForm() {
		page, err := h.dayGrantsPage(r, r.page())
		if err != nil {
			return err
		}
		return web.Render(r, page(web.PostedForm(r)))
	}
	plan, refusal := h.DayGrants.Grant(r.ctx, r.actor, r.campaign, posted, r.confirmation(), nil)
	switch {
	case refusal == nil:
		return web.RedirectWithFlash(r, r.admin().DayGrants(), web.Flash{Key: "grant_day", Count: plan.Receivers})
	case confirm.Needed(refusal):
		return r.showPreview(refusal, func(form views.Form) templ.Component { return pages.ConfirmDayGrant(r.page(), plan, form) })
	default:
		return r.renderFormError(refusal, h.dayGrantsPage, r.admin().DayGrants())
	}
}

// DayReversalPage says what reversing a granted day would do, and asks for the reason.
func (h Handlers) DayReversalPage(r Request) error { return h.showDayReversal(r, nil) }

func (h Handlers) showDayReversal(r Request, refusal error) error {
	id, err := web.ID(r, "grant")
	if err != nil {
		return err
	}
	reversal, err := h.DayGrants.PreviewReversal(r.ctx, r.actor, r.campaign, id)
	if err != nil {
		return r.renderFormError(err, h.dayGrantsPage, r.admin().DayGrants())
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component { return pages.ReverseDayGrant(r.page(), reversal, form) })
}

// ReverseDay takes a granted day back.
func (h Handlers) ReverseDay(r Request) error {
	posted, err := web.BindForm[daygrants.Form](r)
	if err != nil {
		return err
	}
	id, err := web.ID(r, "grant")
	if err != nil {
		return err
	}
	reversal, refusal := h.DayGrants.Reverse(r.ctx, r.actor, r.campaign, id, posted.Reason, nil)
	switch {
	case refusal == nil:
		return h.doneForMany(r, reversal.Grant.SchoolID, r.admin().DayGrants(), "reverse_day")
	case web.IsUserError(refusal):
		return h.showDayReversal(r, refusal)
	default:
		return refusal
	}
}
