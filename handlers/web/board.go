package web

import (
	"github.com/labstack/echo/v4"

	"daka/services/rankings"
	"daka/services/scoring"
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

// Board returns the board of the route's :board, :period and ?district, and the view that it is from.
func (s *Site) Board(c echo.Context) (*rankings.Board, rankings.View, error) {
	kind, err := rankings.ParseKind(c.Param("board"))
	if err != nil {
		return nil, rankings.View{}, err
	}
	view, period, err := s.Period(c, c.Param("period"))
	if err != nil {
		return nil, view, err
	}
	board, err := view.Board(c.Request().Context(), rankings.Query{Kind: kind, Period: period, District: c.QueryParam("district")})
	return board, view, err
}
