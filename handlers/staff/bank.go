package staff

import (
	"github.com/a-h/templ"

	"daka/views"
	pages "daka/views/staff"
)

// bankPage loads the bank's page. The forms on it show their errors there.
func (h Handlers) bankPage(r Request, page pages.Page) (formPage, error) {
	search, list, err := h.searchBank(r)
	if err != nil {
		return nil, err
	}
	dealing, err := h.dealingCard(r, page)
	if err != nil {
		return nil, err
	}
	bank := pages.BankView{Search: search, List: list}
	return func(form views.Form) templ.Component {
		bank.Dealing = dealing(form)
		return pages.Bank(page, bank, form)
	}, nil
}

// Bank shows the campaign's bank of questions.
func (h Handlers) Bank(r Request) error { return r.showBlank(h.bankPage) }
