package site

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/problem"
	"daka/services/store"
	"daka/views"
	pages "daka/views/site"
)

// Guardian shows all that is stored on a child. It needs no consent: a guardian may want to refuse.
func (h Handlers) Guardian(c echo.Context, student store.Student) error {
	record, err := h.Students.Record(c.Request().Context(), student)
	if err != nil {
		return err
	}
	return web.Render(c, pages.Guardian(web.Page(c), record))
}

// DownloadRecord sends the same as a file.
func (h Handlers) DownloadRecord(c echo.Context, student store.Student) error {
	record, err := h.Students.Record(c.Request().Context(), student)
	if err != nil {
		return err
	}
	file, err := record.JSON(web.Campaign(c))
	if err != nil {
		return err
	}
	name := web.Campaign(c).Slug + "-student-" + views.ID(student.ID) + ".json"
	c.Response().Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
	return c.Blob(http.StatusOK, "application/json; charset=utf-8", file)
}

// SetPublicName gives or withdraws the masked name.
func (h Handlers) SetPublicName(c echo.Context, student store.Student) error {
	public, notice := web.Ticked(c, "public_name"), web.Notice{Key: "name_withdrawn"}
	if err := h.Students.SetPublicName(c.Request().Context(), student, public); err != nil {
		return err
	}
	if public {
		notice.Key = "name_shown"
	}
	return web.Tell(c, h.addressFor(c, student, "/me/data"), notice)
}

// DeleteForm asks before a child is deleted.
func (h Handlers) DeleteForm(c echo.Context, student store.Student) error {
	page, err := h.deletionPage(c, student)
	if err != nil {
		return err
	}
	return web.Render(c, pages.DeleteChild(page, student, views.Form{}))
}

func (h Handlers) deletionPage(c echo.Context, student store.Student) (page views.Page, err error) {
	page = web.PageAt(c, pages.ChildPath(web.Campaign(c), student, "/me/delete"))
	page.Warning, err = h.WaitingRewards(c, student)
	return page, err
}

// Delete removes a child. The form must name them, since this can't be undone.
func (h Handlers) Delete(c echo.Context, student store.Student) error {
	if c.FormValue("student") == "" {
		return problem.New(problem.Invalid, "bad_request")
	}
	page, err := h.deletionPage(c, student)
	if err != nil {
		return err
	}
	if err := h.Students.Delete(c.Request().Context(), student, web.Ticked(c, "erase_child")); err != nil {
		return web.Refuse(c, err, func(form views.Form) templ.Component { return pages.DeleteChild(page, student, form) })
	}
	if err := h.Sessions.RemoveChild(c, student.ID); err != nil {
		return err
	}
	return web.Redirect(c, "/deleted")
}

// Deleted tells a guardian that it is done.
func (h Handlers) Deleted(c echo.Context) error { return web.Render(c, pages.Deleted(web.Page(c))) }
