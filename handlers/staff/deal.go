package staff

import (
	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/activity/tasks"
	"daka/services/platform/confirm"
	"daka/views"
	pages "daka/views/staff"
)

// dealingCard loads the card on the bank's page that deals the bank.
func (h Handlers) dealingCard(r Request, page pages.Page) (formPage, error) {
	state, err := h.Tasks.DealState(r.ctx, r.actor, r.campaign)
	if err != nil {
		return nil, err
	}
	setAside, err := h.Tasks.BankSetAside(r.ctx, r.actor, r.campaign)
	if err != nil {
		return nil, err
	}
	return func(form views.Form) templ.Component { return pages.Dealing(page, state, setAside, form) }, nil
}

// DealBank deals the bank over the days, after a preview.
func (h Handlers) DealBank(r Request) error {
	form, err := web.BindForm[tasks.DealForm](r)
	if err != nil {
		return r.renderFormError(err, h.bankPage, r.admin().Questions())
	}
	deal, err := h.Tasks.Deal(r.ctx, r.actor, r.campaign, form, r.confirmation())
	switch {
	case confirm.Needed(err):
		return r.showPreview(err, func(form views.Form) templ.Component {
			return pages.ConfirmDeal(r.pageAt(r.admin().Questions()), deal, form)
		})
	case err != nil:
		return r.renderFormError(err, h.bankPage, r.admin().Questions())
	}
	return r.done(r.admin().Questions(), "bank_dealt")
}

// StopDealing takes the bank's questions back from the days that haven't begun.
func (h Handlers) StopDealing(r Request) error {
	if err := h.Tasks.StopDealing(r.ctx, r.actor, r.campaign); err != nil {
		return r.renderFormError(err, h.bankPage, r.admin().Questions())
	}
	return r.done(r.admin().Questions(), "bank_deal_stopped")
}
