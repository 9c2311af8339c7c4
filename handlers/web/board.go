package web

import (
	"strconv"

	"github.com/labstack/echo/v4"

	"daka/services/boards/rankings"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
)

// Period parses a period's name or alias (such as "daily"), and also returns the campaign's latest boards.
func (s *Site) Period(c echo.Context, name string) (rankings.View, scoring.Period, error) {
	campaign := Campaign(c)
	// The period is parsed first, so that a wrong one is a 404 even while the boards are unavailable.
	period, err := rankings.ParsePeriod(campaign, name, campaign.First)
	if err != nil {
		return rankings.View{}, period, err
	}
	view, err := s.Rankings.AwaitView(c.Request().Context(), campaign)
	if err != nil {
		return view, period, err
	}
	if string(period.Span) == name {
		period = period.Span.Around(view.Current())
	}
	return view, period, nil
}

// Narrowed adds the district, division and school filters to a query, and drops those that its board doesn't support.
func Narrowed(query rankings.Query, option func(name string) string) (rankings.Query, error) {
	query.District, query.Division = option("district"), option("division")
	if text := option("school"); text != "" && query.Kind.Unit() == rankings.Class {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil || id < 1 {
			return query, problem.New(problem.NotFound, "no_school")
		}
		query.School = id
	}
	return query.Fitted(), nil
}

// Query parses the route's :board and :period and the query's filters, and also returns the campaign's latest boards.
func (s *Site) Query(c echo.Context) (rankings.Query, rankings.View, error) {
	kind, err := rankings.ParseKind(c.Param("board"))
	if err != nil {
		return rankings.Query{}, rankings.View{}, err
	}
	view, period, err := s.Period(c, c.Param("period"))
	if err != nil {
		return rankings.Query{}, view, err
	}
	query, err := Narrowed(rankings.Query{Kind: kind, Period: period}, c.QueryParam)
	if err != nil {
		return query, view, err
	}
	return Dated(c, view, query), view, nil
}

// Dated resolves a period alias in the route to the period that is current on the query's board.
func Dated(c echo.Context, view rankings.View, query rankings.Query) rankings.Query {
	if span := query.Period.Span; string(span) == c.Param("period") {
		query.Period = span.Around(view.CurrentOn(query))
	}
	return query
}

// Board returns the public board that the request asks for, and the view that it was read from.
func (s *Site) Board(c echo.Context) (*rankings.Board, rankings.View, error) {
	query, view, err := s.Query(c)
	if err != nil {
		return nil, view, err
	}
	board, err := view.Board(c.Request().Context(), query)
	return board, view, err
}
