package staff

import (
	"github.com/a-h/templ"

	"daka/services/domain/model"
	"daka/views"
	pages "daka/views/staff"
)

// bankPage loads the bank's page. The forms on it show their errors there.
func (h Handlers) bankPage(r Request, page pages.Page) (formPage, error) {
	if err := r.actor.RequireCampaignRole(model.Editor, r.campaign.ID); err != nil {
		return nil, err
	}
	var bank pages.BankView
	return func(form views.Form) templ.Component { return pages.Bank(page, bank, form) }, nil
}

// Bank shows the campaign's bank of questions.
func (h Handlers) Bank(r Request) error { return r.showBlank(h.bankPage) }
