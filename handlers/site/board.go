package site

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/rankings"
	"daka/views"
	pages "daka/views/site"
)

// BoardPage shows a public board, with their own row for a signed-in student.
func (h Handlers) BoardPage(c echo.Context) error {
	board, view, err := h.Board(c)
	if err != nil {
		return err
	}
	address := "/c/" + web.Campaign(c).Slug + "/boards/" + string(board.Kind) + "/" + c.Param("period") +
		pages.DistrictQuery(board.District)
	if own := h.ownRow(c, view, board); own != nil {
		page := web.Page(c)
		page.OEmbed = h.discoveryLink(address)
		return web.Render(c, pages.BoardPage(page, board, own))
	}
	return h.shared(c, address, board.Version, func(p views.Page) templ.Component {
		p.OEmbed = h.discoveryLink(address)
		return pages.BoardPage(p, board, nil)
	})
}

// ownRow returns nil on any failure, since the public board is better than an error page.
func (h Handlers) ownRow(c echo.Context, view rankings.View, board *rankings.Board) *pages.Own {
	if c.Request().Header["Cookie"] == nil {
		return nil
	}
	ctx := c.Request().Context()
	student, err := h.Student(c)
	if err != nil {
		return nil
	}
	own := &pages.Own{ID: student.ID, Name: student.Name}
	if board.Kind == rankings.Students {
		own.Place, err = view.Place(ctx, student.ID, board.Period)
	} else {
		own.ID, own.Name = student.SchoolID, student.School
		own.Place, err = view.SchoolPlace(ctx, student.SchoolID, board.Kind, board.Period)
	}
	if err != nil {
		return nil
	}
	return own
}
