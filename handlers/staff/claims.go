package staff

import (
	"context"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/core/access"
	"daka/services/platform/paths"
	"daka/services/platform/sheet"
	"daka/views"
	pages "daka/views/staff"
)

// ClaimList finds claims, by pick-up code or by student.
func (h Handlers) ClaimList(r Request) error { return h.showClaims(r, nil) }

func (h Handlers) showClaims(r Request, refusal error) error {
	number, err := r.pageNumber()
	if err != nil {
		return err
	}
	search := pages.ClaimSearch{Query: web.Queried(r)}
	if search.Found, err = h.Rewards.Claims(r.ctx, r.actor, r.campaign.ID, search.Query, number); err != nil {
		refusal = err
	}
	if r.actor.Administrator {
		if search.Schools, err = h.Schools.Choices(r.ctx, r.actor, r.campaign.ID); err != nil {
			return err
		}
	}
	page := func(form views.Form) templ.Component {
		form.Values = search.Query
		return pages.ClaimList(r.pageAt(paths.WithValues(r.admin().Claims(), pages.ClaimQuery(search.Query))), search, form)
	}
	return web.RenderFormError(r, refusal, page)
}

// HandOverClaim marks a claim as handed over.
func (h Handlers) HandOverClaim(r Request) error {
	return h.settleClaim(r, h.Rewards.HandOver, "claim_handed_over")
}

// CancelClaim returns a claim's stock and credits.
func (h Handlers) CancelClaim(r Request) error {
	return h.settleClaim(r, h.Rewards.Cancel, "claim_cancelled")
}

// settleClaim hands a claim over or cancels it, and returns to the search whose query the form's address carries.
func (h Handlers) settleClaim(r Request, settle func(context.Context, access.Actor, int64, int64) error, flashKey string) error {
	id, err := web.ID(r, "claim")
	if err != nil {
		return err
	}
	switch err := settle(r.ctx, r.actor, r.campaign.ID, id); {
	case err == nil:
		return r.done(paths.WithValues(r.admin().Claims(), pages.ClaimQuery(web.Queried(r))), flashKey)
	case web.IsUserError(err):
		return h.showClaims(r, err)
	default:
		return err
	}
}

// ExportClaims sends a pick-up list.
func (h Handlers) ExportClaims(r Request) error {
	return r.downloadToRead("claims", func(out sheet.Writer) error {
		return h.Rewards.ExportForPickUp(r.ctx, r.actor, r.campaign, web.Queried(r), out)
	})
}
