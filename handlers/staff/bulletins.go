package staff

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/boards/rankings"
	"daka/services/outcome/bulletin"
	"daka/services/platform/paths"
	"daka/views"
	pages "daka/views/staff"
)

// BulletinDesk offers the bulletin of ?period, or the latest one, for publishing and reprinting, and the public boards' pictures.
func (h Handlers) BulletinDesk(r Request) error {
	desk, deskErr := h.Bulletins.Desk(r.ctx, r.actor, r.campaign, cmp.Or(r.QueryParam("period"), "latest"))
	if deskErr != nil && !errors.Is(deskErr, bulletin.ErrNotYet) {
		return deskErr
	}
	boards, err := h.picturedBoards(r)
	if err != nil {
		return err
	}
	if deskErr != nil {
		return web.Render(r, pages.NoBulletin(r.page(), boards))
	}
	return web.Render(r, pages.BulletinDesk(r.page(), desk, filled(pages.ProofForm(r.campaign, desk)), boards))
}

func (h Handlers) picturedBoards(r Request) ([]rankings.Kind, error) {
	districts, err := h.Rankings.PublicDistricts(r.ctx, r.campaign)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(rankings.PublicKinds(r.campaign, districts), func(kind rankings.Kind) bool {
		return r.campaign.Purged() && kind.Unit() == rankings.Student
	}), nil
}

func (r Request) bulletinDesk(period string) string {
	return paths.WithQuery(r.admin().Bulletins(), "period", period)
}

// PublishBulletin publishes the figures that the editor read, in their words.
func (h Handlers) PublishBulletin(r Request) error {
	typed := web.Posted(r)
	proof, err := h.Bulletins.OpenProof(r.actor, r.campaign, typed["proof"])
	if err != nil {
		return err
	}
	standard := views.StoryParts(r.campaign, proof.Bulletin)
	refusal := h.Bulletins.Publish(r.ctx, r.actor, r.campaign, proof, standard, typed)
	if refusal == nil {
		return r.done(r.bulletinDesk(proof.Name), "bulletin_published")
	}
	if !web.IsUserError(refusal) {
		return refusal
	}
	desk, err := h.Bulletins.Desk(r.ctx, r.actor, r.campaign, proof.Name)
	if err != nil {
		return err
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		// The form comes back with a new proof, so only the parts that the editor changed may keep their text.
		form.Values = pages.ProofForm(r.campaign, desk)
		maps.Copy(form.Values, bulletin.ChangedParts(standard, typed))
		return pages.BulletinDesk(r.pageAt(r.bulletinDesk(proof.Name)), desk, form, nil)
	})
}

// WithdrawBulletin takes a bulletin off the site, or passes over one that waits.
func (h Handlers) WithdrawBulletin(r Request) error {
	period := web.Posted(r)["period"]
	if err := h.Bulletins.Withdraw(r.ctx, r.actor, r.campaign, period); err != nil {
		return err
	}
	return r.done(r.bulletinDesk(period), "bulletin_withdrawn")
}

// KeepBulletin leaves a bulletin whose figures have changed as it was published.
func (h Handlers) KeepBulletin(r Request) error {
	proof, err := h.Bulletins.OpenProof(r.actor, r.campaign, web.Posted(r)["proof"])
	if err != nil {
		return err
	}
	if err := h.Bulletins.Keep(r.ctx, r.actor, r.campaign, proof); err != nil {
		return err
	}
	return r.done(r.bulletinDesk(proof.Name), "bulletin_kept")
}
