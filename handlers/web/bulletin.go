package web

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"daka/services/boards/rankings"
	"daka/services/domain/scoring"
	"daka/services/outcome/bulletin"
)

// Bulletin parses the route's :day, which may name a week, and also returns the campaign's latest boards.
func (s *Site) Bulletin(c echo.Context) (rankings.View, scoring.Period, error) {
	view, err := s.Rankings.AwaitView(c.Request().Context(), Campaign(c))
	if err != nil {
		return view, scoring.Period{}, err
	}
	period, err := bulletin.Find(Campaign(c), view, cmp.Or(c.Param("day"), "latest"))
	return view, period, err
}
