package staff

import (
	"daka/handlers/web"
	pages "daka/views/staff"
)

// TodayPage shows a campaign's first staff page.
func (h Handlers) TodayPage(r Request) error {
	summary, err := h.Today.Summary(r.ctx, r.actor, r.campaign)
	if err != nil {
		return err
	}
	notices, err := h.Notices.ForStaff(r.ctx, r.actor, r.campaign)
	if err != nil {
		return err
	}
	page := r.page()
	page.Today = r.campaign.Today(summary.Now) // midnight may have passed since the request began
	return web.Render(r, pages.Today(page, summary, notices))
}
