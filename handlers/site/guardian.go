package site

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// Guardian shows all that is stored on a child. It needs no consent, since a guardian may look before deciding.
func (h Handlers) Guardian(c echo.Context, student model.Student) error {
	load, show := h.Students.Record, pages.Guardian
	if student.Phone.Guarded() {
		load, show = h.Students.Choices, pages.GuardedPhone
	}
	record, err := load(c.Request().Context(), student)
	if err != nil {
		return err
	}
	for _, link := range record.Links {
		for _, reader := range h.readersHere(c) {
			if h.Readers.OwnsLink(reader, link) {
				record.OwnLinks = append(record.OwnLinks, link.ID)
			}
		}
	}
	return web.Render(c, show(web.Page(c), record))
}

// DownloadRecord sends the data that Guardian shows as a JSON file, for this campaign or for all.
func (h Handlers) DownloadRecord(c echo.Context, student model.Student) error {
	record, err := h.Students.Record(c.Request().Context(), student)
	if err != nil {
		return err
	}
	name := web.Campaign(c).Slug + "-student-" + views.ID(student.ID) + ".json"
	var file []byte
	if c.QueryParam("campaigns") == pages.AllCampaigns {
		name = "all-campaigns-student-" + views.ID(student.ID) + ".json"
		file, err = h.Students.WholeJSON(c.Request().Context(), student)
	} else {
		file, err = record.JSON(web.Campaign(c))
	}
	if err != nil {
		return err
	}
	c.Response().Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
	return c.Blob(http.StatusOK, "application/json; charset=utf-8", file)
}

type publicNameForm struct {
	Public web.Checkbox `form:"public_name"`
}

// SetPublicName allows or withdraws the child's masked name on public boards.
func (h Handlers) SetPublicName(c echo.Context, student model.Student) error {
	posted, err := web.BindForm[publicNameForm](c)
	if err != nil {
		return err
	}
	if err := h.Students.SetPublicName(c.Request().Context(), student, bool(posted.Public)); err != nil {
		return err
	}
	flash := web.Flash{Key: "name_withdrawn"}
	if posted.Public {
		flash.Key = "name_shown"
	}
	return web.RedirectWithFlash(c, h.pathsFor(c, student).Data(), flash)
}

// DeleteForm asks before a child is deleted.
func (h Handlers) DeleteForm(c echo.Context, student model.Student) error {
	page, deletion, err := h.deletionPage(c, student)
	if err != nil {
		return err
	}
	return web.Render(c, pages.AskDeletion(page, deletion, views.Form{}))
}

func (h Handlers) deletionPage(c echo.Context, student model.Student) (page views.Page, deletion pages.Deletion, err error) {
	if err := student.Phone.RefuseIfGuarded(); err != nil {
		return page, deletion, err
	}
	page = web.PageAt(c, campaignPaths(c).For(student.ID).Delete())
	if page.Warning, err = h.WaitingRewards(c, student); err != nil {
		return page, deletion, err
	}
	deletion.Student = student
	if deletion.Others, err = h.Students.HeldElsewhere(c.Request().Context(), web.Campaign(c), student); err != nil {
		return page, deletion, err
	}
	for _, other := range deletion.Others {
		waiting, err := h.WaitingRewards(c, other.Student)
		if err != nil {
			return page, deletion, err
		}
		deletion.WaitingElsewhere += waiting
	}
	return page, deletion, nil
}

type deletionForm struct {
	Confirmed web.Checkbox `form:"erase_child"`
	Campaigns string       `form:"campaigns"`
}

// Delete removes a child from this campaign or from all. The form must name the child, since this can't be undone.
func (h Handlers) Delete(c echo.Context, student model.Student) error {
	posted, err := web.BindForm[deletionForm](c)
	if err != nil {
		return err
	}
	if c.FormValue("student") == "" {
		return problem.New(problem.Invalid, "bad_request")
	}
	page, deletion, err := h.deletionPage(c, student)
	if err != nil {
		return err
	}
	ctx, confirmed, scope := c.Request().Context(), bool(posted.Confirmed), posted.Campaigns
	switch {
	case scope == pages.AllCampaigns:
		err = h.Students.DeleteEverywhere(ctx, student, confirmed)
	case scope == "" && len(deletion.Others) > 0: // the page is older than the child's other campaign
		err = problem.InField("campaigns", "erase_where")
	default:
		err = h.Students.Delete(ctx, student, confirmed)
	}
	if err != nil {
		return web.RenderFormError(c, err, func(form views.Form) templ.Component { return pages.AskDeletion(page, deletion, form) })
	}
	if scope != pages.AllCampaigns && len(deletion.Others) > 0 {
		return web.Redirect(c, paths.WithQuery(paths.Deleted, "others", "kept"))
	}
	if err := h.Sessions.RemoveChild(c, student.ID); err != nil {
		return err
	}
	return web.Redirect(c, paths.Deleted)
}

// Deleted tells a guardian that the child's data has been deleted.
func (h Handlers) Deleted(c echo.Context) error {
	if c.QueryParam("others") == "kept" {
		return web.Render(c, pages.DeletedFromOne(web.Page(c)))
	}
	return web.Render(c, pages.Deleted(web.Page(c)))
}
