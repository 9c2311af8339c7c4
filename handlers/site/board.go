package site

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/views"
	pages "daka/views/site"
)

// BoardPage shows a public board. A signed-in student also sees their own row, and their school's part of a board
// that is shown only within each school.
func (h Handlers) BoardPage(c echo.Context) error {
	query, view, err := h.Query(c)
	if err != nil {
		return err
	}
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	student, signedIn := h.reader(c)
	var board *rankings.Board
	switch public := query.Kind.Public(campaign); {
	case signedIn && query.Kind == rankings.Classes && (!public || query.School == student.SchoolID):
		query.InSchool = true
		board, err = view.SchoolsClasses(ctx, student.SchoolID, web.Dated(c, view, query).Period, query.Division)
	case signedIn && !public:
		board, err = view.WithoutRows(ctx, query)
	default:
		board, err = view.Board(ctx, query)
	}
	if err != nil {
		return err
	}
	address := pages.BoardPath(campaign, board.Query, c.Param("period"))
	if !signedIn {
		return h.shared(c, address, board.Version, func(p views.Page) templ.Component {
			p.OEmbed = h.discoveryLink(address)
			return pages.BoardPage(p, board, nil)
		})
	}
	own, err := view.OwnRow(ctx, student, board.Query)
	if err != nil && len(board.Rows) == 0 {
		return err
	}
	if err != nil {
		own = rankings.OwnRow{} // the board is better than an error page
	}
	page := web.Page(c)
	if query.Kind.Public(campaign) {
		page.OEmbed = h.discoveryLink(address)
	}
	row := pages.Own{ID: own.ID, Name: own.Name, Place: own.Place, SchoolID: student.SchoolID, Citywide: own.Citywide, LeftOut: own.LeftOut}
	return web.Render(c, pages.BoardPage(page, board, &row))
}

// reader returns the signed-in student, if any. Any error counts as signed out, so that the public board still shows.
func (h Handlers) reader(c echo.Context) (model.Student, bool) {
	if c.Request().Header["Cookie"] == nil {
		return model.Student{}, false
	}
	student, err := h.Student(c)
	return student, err == nil
}
