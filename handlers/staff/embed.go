package staff

import (
	"maps"
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"daka/handlers/web"
	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/staff"
)

// EmbedBuilder shows the embed that the query describes, with its snippets.
func (h Handlers) EmbedBuilder(r Request) error {
	builder, err := h.embedBuilder(r)
	if err != nil {
		return err
	}
	status := http.StatusOK
	if builder.Options.Problems != nil {
		status = http.StatusBadRequest
	}
	return web.RenderStatus(r, status, pages.EmbedBuilderPage(r.page(), builder))
}

func (h Handlers) embedBuilder(r Request) (pages.EmbedBuilder, error) {
	err := r.actor.RequireCampaignRole(model.Editor, r.campaign.ID)
	if err != nil {
		return pages.EmbedBuilder{}, err
	}
	first, _ := rankings.FirstPublic(r.campaign, rankings.Kinds()...) // without one, the page offers no board
	values := map[string]string{
		"board": string(first), "period": string(scoring.Overall),
		"rows": strconv.Itoa(views.UsualEmbedRows), "accent": "#" + r.campaign.Accent,
	}
	maps.Copy(values, web.Queried(r))
	values["lang"] = values["language"] // here, ?lang is the language of the staff page itself
	builder := pages.EmbedBuilder{Options: filled(values), Origins: editing(campaigns.OriginsForm(r.campaign))}
	if builder.Districts, err = h.Rankings.PublicDistricts(r.ctx, r.campaign); err != nil {
		return builder, err
	}
	builder.Goal = views.GoalFrame(web.Locale(r), r.campaign, h.Origin(r))
	builder.Daily = views.BulletinFrame(web.Locale(r), r.campaign, h.Origin(r), scoring.Daily)
	builder.Weekly = views.BulletinFrame(web.Locale(r), r.campaign, h.Origin(r), scoring.Weekly)
	if builder.Schools, err = h.Schools.Choices(r.ctx, r.actor, r.campaign.ID); err != nil {
		return builder, err
	}
	if first == "" {
		return builder, nil
	}
	embedding, err := h.Embedding(r.ctx, r.campaign, values["board"], values["period"], values)
	if problem.Is(err, problem.Invalid) || problem.Is(err, problem.NotFound) {
		builder.Options.Problems = problem.All(err)
		return builder, nil
	}
	if err != nil {
		return builder, err
	}
	builder.Frame = embedding.Frame(web.Locale(r), r.campaign, h.Origin(r))
	return builder, nil
}

type originsForm struct {
	Origins string `form:"origins"`
}

// SaveFrameOrigins stores the list of sites that may frame the embeds.
func (h Handlers) SaveFrameOrigins(r Request) error {
	posted, err := web.BindForm[originsForm](r)
	if err != nil {
		return err
	}
	refusal := h.Campaigns.SetFrameOrigins(r.ctx, r.actor, r.campaign.ID, posted.Origins)
	if refusal == nil {
		return r.done(embedBuilderAt(r), "saved")
	}
	builder, err := h.embedBuilder(r)
	if err != nil {
		return err
	}
	return web.RenderFormError(r, refusal, func(form views.Form) templ.Component {
		builder.Origins = form
		return pages.EmbedBuilderPage(r.pageAt(embedBuilderAt(r)), builder)
	})
}

// embedBuilderAt returns the builder's address with the options that were being edited.
func embedBuilderAt(r Request) string {
	return paths.WithValues(r.admin().Embed(), r.QueryParams())
}
