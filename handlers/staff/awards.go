package staff

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/staff"
)

// ProvisionalWinners lists those who stand to win.
func (h Handlers) ProvisionalWinners(r Request) error {
	schoolID, err := r.schoolOfWinners()
	if err != nil {
		return err
	}
	if !h.Results.ShowsProvisional(r.actor, r.campaign) {
		return web.Redirect(r, r.admin().Results())
	}
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	winners, err := h.Results.ProvisionalWinners(r.ctx, r.actor, r.campaign, schoolID, number)
	if err != nil {
		return err
	}
	schools, err := h.schoolChoices(r)
	if err != nil {
		return err
	}
	return web.Render(r, pages.ProvisionalWinners(r.page(), views.Form{Values: web.Queried(r)}, schools, winners))
}

// Picks shows whom the judges picked for an award, and searches for more.
func (h Handlers) Picks(r Request) error { return h.showPicks(r, r.QueryParam("q"), nil) }

func (h Handlers) showPicks(r Request, query string, refusal error) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	tierID, err := web.ID(r, "tier")
	if err != nil {
		return err
	}
	picking := pages.Picking{Query: strings.TrimSpace(query)}
	if picking.Judging, err = h.Results.Judging(r.ctx, r.actor, r.campaign.ID, tierID); err != nil {
		return err
	}
	if picking.Page, err = r.pageNumber(); err != nil {
		return err
	}
	if picking.Query != "" {
		if picking.Found, err = h.Records.Search(r.ctx, r.actor, r.campaign.ID, query, 1); refusal == nil {
			refusal = err
		}
	}
	page := r.page()
	if r.Request().Method == http.MethodPost {
		page = r.pageAt(pages.PicksAddress(r.admin(), tierID, picking.Query))
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		form.Values = map[string]string{"q": query}
		return pages.Picks(page, picking, form)
	})
}

type pickForm struct {
	Member string `form:"member"`
	Query  string `form:"q"`
}

// AddPick gives an award of the judges to a student, a class or a school.
func (h Handlers) AddPick(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	posted, err := web.BindForm[pickForm](r)
	if err != nil {
		return err
	}
	tierID, err := web.ID(r, "tier")
	if err != nil {
		return err
	}
	memberID, err := strconv.ParseInt(posted.Member, 10, 64)
	if err != nil {
		return problem.New(problem.NotFound, "no_page")
	}
	if err := h.Results.AddPick(r.ctx, r.actor, r.campaign.ID, tierID, memberID); err != nil {
		return h.showPicks(r, posted.Query, err)
	}
	return r.done(pages.PicksAddress(r.admin(), tierID, posted.Query), "pick_added")
}

// RemovePick takes an award of the judges back.
func (h Handlers) RemovePick(r Request) error {
	tierID, err := web.ID(r, "tier")
	if err != nil {
		return err
	}
	pickID, err := web.ID(r, "pick")
	if err != nil {
		return err
	}
	if err := h.Results.RemovePick(r.ctx, r.actor, r.campaign.ID, tierID, pickID); err != nil {
		return h.showPicks(r, "", err)
	}
	return r.done(r.admin().Picks(tierID), "pick_removed")
}
