package staff

import (
	"net/http"

	"daka/handlers/web"
	"daka/services/core/ledger"
	pages "daka/views/staff"
)

// askAboutRefunds holds up the posted form, which came from the page at address.
func (r Request) askAboutRefunds(refunds ledger.Refunds, address string) error {
	question := pages.AskAboutRefunds(r.pageAt(address), refunds, r.Request().URL.Path, web.PostedForm(r))
	return web.RenderStatus(r, http.StatusConflict, question)
}
