package web

import (
	"strconv"

	"github.com/labstack/echo/v4"

	"daka/services/boards/rankings"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
)

// Period reads a period's name or alias, and returns the campaign's latest boards with it.
func (s *Site) Period(c echo.Context, name string) (rankings.View, scoring.Period, error) {
	campaign := Campaign(c)
	// A wrong period is a 404 even while the boards are away.
	period, err := rankings.ParsePeriod(campaign, name, campaign.First)
	if err != nil {
		return rankings.View{}, period, err
	}
	view, err := s.Rankings.AwaitView(c.Request().Context(), campaign)
	if err == nil && string(period.Span) == name {
		period = period.Span.Around(view.Current())
	}
	return view, period, err
}

// Narrowed returns a query with the filters that options give, of those that its kind takes.
func Narrowed(query rankings.Query, option func(name string) string) (rankings.Query, error) {
	query.District, query.Division = option("district"), option("division")
	if text := option("school"); text != "" && query.Kind.Unit() == rankings.Class {
		id, err := strconv.ParseInt(text, 10, 64)
		if query.School = id; err != nil || id < 1 {
			return query, problem.New(problem.NotFound, "no_school")
		}
	}
	return query.Fitted(), nil
}

// Query reads the route's :board and :period and the filters, and returns the campaign's latest boards with them.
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
	return Dated(c, view, query), view, err
}

// Dated gives a query the period that the route's alias stands for on its board.
func Dated(c echo.Context, view rankings.View, query rankings.Query) rankings.Query {
	if span := query.Period.Span; string(span) == c.Param("period") {
		query.Period = span.Around(view.CurrentOn(query))
	}
	return query
}

// Board returns the public board of Query, and the view that it is from.
func (s *Site) Board(c echo.Context) (*rankings.Board, rankings.View, error) {
	query, view, err := s.Query(c)
	if err != nil {
		return nil, view, err
	}
	board, err := view.Board(c.Request().Context(), query)
	return board, view, err
}
