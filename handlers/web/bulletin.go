package web

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"daka/services/outcome/bulletin"
)

// Bulletin reads the bulletin of the route's :day, which may name a week, in the edition of ?edition or else the latest.
func (s *Site) Bulletin(c echo.Context) (bulletin.Reading, error) {
	return s.Bulletins.Read(c.Request().Context(), Campaign(c), cmp.Or(c.Param("day"), "latest"), c.QueryParam("edition"))
}
