package staff

import (
	"cmp"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/views/site"
	pages "daka/views/staff"
)

// ClassBoard shows a school's staff the board of its classes, and its own rows of other boards that aren't public.
func (h Handlers) ClassBoard(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	view, period, err := h.Period(r, cmp.Or(r.QueryParam("period"), string(scoring.Overall)))
	if err != nil {
		return err
	}
	standing, err := h.Classes.Standing(r.ctx, r.actor, r.campaign, id, view, period)
	if err != nil {
		return err
	}
	return web.Render(r, pages.ClassBoard(r.page(), standing))
}

// ClassGoal shows a class's goal for a classroom's screen. The page reloads itself every minute.
func (h Handlers) ClassGoal(r Request) error {
	id, err := web.ID(r, "school")
	if err != nil {
		return err
	}
	school, class, err := h.Classes.Find(r.ctx, r.actor, r.campaign.ID, id, r.QueryParam("class"))
	if err != nil {
		return err
	}
	r.Response().Header().Set("Refresh", "60")
	view, err := h.Rankings.AwaitView(r.ctx, r.campaign)
	if err != nil {
		return err
	}
	shared, err := h.Goals.Of(r.ctx, r.campaign, view, model.ClassOfSchool{SchoolID: id, Label: class})
	if err != nil {
		return err
	}
	return web.Render(r, site.Classroom(web.Page(r), school.Name, class, shared.Class, r.page().ClassAddress(id, class)))
}
