package web

import (
	"context"
	"strconv"

	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/views"
)

// Embedding validates a board, a period and an embed's options. It ignores options that it doesn't know,
// since sites add their own to addresses.
func (s *Site) Embedding(
	ctx context.Context, campaign *model.Campaign, board, periodName string, options map[string]string,
) (views.Embedding, error) {
	kind, err := rankings.ParseKind(board)
	if err != nil {
		return views.Embedding{}, err
	}
	period, err := rankings.ParsePeriod(campaign, periodName, campaign.First)
	if err != nil {
		return views.Embedding{}, err
	}
	embedding, err := EmbedLook(options)
	if err != nil {
		return embedding, err
	}
	embedding.Kind, embedding.Period = kind, period.String()
	if periodName == string(period.Span) {
		embedding.Period = periodName
	}
	if embedding.Accent == campaign.Accent {
		embedding.Accent = ""
	}
	query, err := Narrowed(rankings.Query{Kind: kind}, func(name string) string { return options[name] })
	if err != nil {
		return embedding, err
	}
	query, err = s.Rankings.Resolve(ctx, campaign, query)
	if err != nil {
		return embedding, err
	}
	if !embedding.Tabs {
		return embedding.Of(query), nil
	}
	return s.withFiltersOfTabs(ctx, campaign, embedding.Of(query), options)
}

// withFiltersOfTabs keeps the filters that an embed's board ignores but its other tabs take, such as the district on the board
// of districts. Ones that name nothing stay ignored.
func (s *Site) withFiltersOfTabs(
	ctx context.Context, campaign *model.Campaign, embedding views.Embedding, options map[string]string,
) (views.Embedding, error) {
	query, err := Narrowed(rankings.Query{Kind: rankings.Classes}, func(name string) string { return options[name] }) // it takes all
	if err == nil {
		query, err = s.Rankings.ResolveFilters(ctx, campaign, query)
	}
	if problem.Is(err, problem.NotFound) {
		return embedding, nil
	}
	embedding.District, embedding.School = query.District, query.School
	return embedding, err
}

// EmbedLook validates an embed's display options: rows, theme, accent, language and tabs.
func EmbedLook(options map[string]string) (views.Embedding, error) {
	var (
		embedding views.Embedding
		problems  problem.List
	)
	if text := options["rows"]; text != "" {
		rows, err := strconv.Atoi(text)
		embedding.Rows = rows
		if err != nil || rows < 1 || rows > views.MaxEmbedRows {
			problems.Add(problem.InField("rows", "embed_rows", "Max", views.MaxEmbedRows))
		}
	}
	switch options["theme"] {
	case "", "light":
	case "dark":
		embedding.Dark = true
	default:
		problems.Add(problem.InField("theme", "embed_theme"))
	}
	if text := options["accent"]; text != "" {
		accent, ok := campaigns.ParseAccent(text)
		embedding.Accent = accent
		if !ok {
			problems.Add(problem.InField("accent", "embed_accent"))
		}
	}
	if text := options["lang"]; text != "" {
		locale, ok := views.Choose(text)
		embedding.Language = locale.Tag
		if !ok {
			problems.Add(problem.InField("language", "embed_lang"))
		}
	}
	switch options["tabs"] {
	case "", "0", "off", "false":
	case "1", "on", "true":
		embedding.Tabs = true
	default:
		problems.Add(problem.InField("tabs", "embed_tabs"))
	}
	return embedding, problems.Err()
}
