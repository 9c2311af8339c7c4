package staff

import (
	"cmp"

	"daka/handlers/web"
	"daka/services/scoring"
	pages "daka/views/staff"
)

// ClassBoard shows a school's staff the board of its classes, which may not be public.
func (h Handlers) ClassBoard(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	view, period, err := h.Period(r, cmp.Or(r.QueryParam("period"), string(scoring.Overall)))
	if err != nil {
		return err
	}
	board, err := h.Classes.Board(r.ctx, r.actor, r.campaign.ID, id, view, period)
	if err != nil {
		return err
	}
	return web.Render(r, pages.ClassBoard(r.page(), board))
}
