package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/activity/notices"
	"daka/views"
	pages "daka/views/staff"
)

// NoticeList shows the notices, and the form for a new one.
func (h Handlers) NoticeList(r Request) error { return r.showBlank(h.noticeList) }

func (h Handlers) noticeList(r Request, page pages.Page) (formPage, error) {
	number, err := r.pageNumber()
	if err != nil {
		return nil, err
	}
	list, err := h.Notices.List(r.ctx, r.actor, r.campaign, number)
	if err != nil {
		return nil, err
	}
	schools, err := h.schoolChoices(r)
	return func(form views.Form) templ.Component { return pages.Notices(page, list, schools, form) }, err
}

// AddNotice stores a new notice.
func (h Handlers) AddNotice(r Request) error {
	if refusal := h.Notices.Add(r.ctx, r.actor, r.campaign.ID, web.Posted(r)); refusal != nil {
		return r.renderFormError(refusal, h.noticeList, r.admin().Notices())
	}
	return r.done(r.admin().Notices(), "notice_saved")
}

// NoticeForm shows a notice for editing.
func (h Handlers) NoticeForm(r Request) error { return r.showBlank(h.noticeForm) }

func (h Handlers) noticeForm(r Request, page pages.Page) (formPage, error) {
	id, err := web.ID(r, "notice")
	if err != nil {
		return nil, err
	}
	notice, err := h.Notices.Open(r.ctx, r.actor, r.campaign.ID, id)
	if err != nil {
		return nil, err
	}
	schools, err := h.schoolChoices(r)
	return func(form views.Form) templ.Component {
		if form.Values == nil {
			form = editing(notices.FormOf(notice))
		}
		return pages.EditNotice(page, notice, schools, form)
	}, err
}

// UpdateNotice stores an edited notice.
func (h Handlers) UpdateNotice(r Request) error {
	id, err := web.ID(r, "notice")
	if err != nil {
		return err
	}
	if refusal := h.Notices.Update(r.ctx, r.actor, r.campaign.ID, id, web.Posted(r)); refusal != nil {
		return r.renderFormError(refusal, h.noticeForm, r.admin().Notice(id))
	}
	return r.done(r.admin().Notices(), "notice_saved")
}

// WithdrawNotice takes a notice off every page.
func (h Handlers) WithdrawNotice(r Request) error {
	id, err := web.ID(r, "notice")
	if err != nil {
		return err
	}
	if err := h.Notices.Withdraw(r.ctx, r.actor, r.campaign.ID, id); err != nil {
		return err
	}
	return r.done(r.admin().Notices(), "notice_withdrawn")
}
