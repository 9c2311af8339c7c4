package site

import (
	"cmp"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// Progress shows a student their days, and all that those have earned.
func (h Handlers) Progress(c echo.Context, student model.Student) (err error) {
	ctx, me := c.Request().Context(), pages.Me{Student: student}
	if me.Progress, err = h.Students.Progress(ctx, web.Campaign(c), student); err != nil {
		return err
	}
	if me.Siblings, err = h.siblings(c); err != nil {
		return err
	}
	if me.Rewards, err = h.Rewards.Glance(ctx, student, me.History); err != nil {
		return err
	}
	if me.Others, err = h.otherCampaigns(c, student); err != nil {
		return err
	}
	return web.Render(c, pages.ProgressPage(web.Page(c), me))
}

func (h Handlers) otherCampaigns(c echo.Context, student model.Student) ([]pages.OtherCampaign, error) {
	places, err := h.Students.OtherPlaces(c.Request().Context(), web.Campaign(c), student)
	if err != nil {
		return nil, err
	}
	others := make([]pages.OtherCampaign, len(places))
	for i, place := range places {
		certificates, err := h.Results.OwnCertificates(c.Request().Context(), place.Campaign, place.Student)
		if err != nil && !problem.Is(err, problem.NotFound) {
			return nil, err
		}
		others[i] = pages.OtherCampaign{Place: place, Honours: certificates}
	}
	return others, nil
}

// OwnPage returns a handler for a page that needs only the student's own progress.
func (h Handlers) OwnPage(page func(views.Page, pages.Me) templ.Component) echo.HandlerFunc {
	return h.Consenting(func(c echo.Context, student model.Student) error {
		progress, err := h.Students.Own(c.Request().Context(), web.Campaign(c), student)
		if err != nil {
			return err
		}
		return web.Render(c, page(web.Page(c), pages.Me{Student: student, Progress: progress}))
	})
}

// NoteReading stores today's book and minutes.
func (h Handlers) NoteReading(c echo.Context, student model.Student) error {
	return h.noteReading(c, student, web.Flash{Key: "reading_noted"})
}

func (h Handlers) noteReading(c echo.Context, student model.Student, flash web.Flash) error {
	address := h.pathsFor(c, student).Me()
	refusal := h.Students.NoteReading(c.Request().Context(), web.Campaign(c), student, web.Posted(c))
	if refusal == nil {
		return web.RedirectWithFlash(c, address, flash)
	}
	me, err := h.today(c, student)
	if err != nil {
		return err
	}
	return web.RenderFormError(c, refusal, func(form views.Form) templ.Component {
		me.Note = form
		return pages.TodayPage(web.PageAt(c, address), me)
	})
}

// Mistakes asks again a question that a student got wrong, and marks the answer that the query carries.
func (h Handlers) Mistakes(c echo.Context, student model.Student) error {
	mistakes, err := h.Tasks.Mistakes(c.Request().Context(), web.Campaign(c), student)
	if err != nil {
		return err
	}
	practice, err := web.Practice(c, student, mistakes)
	if err != nil {
		return err
	}
	return web.Render(c, pages.MistakesPage(web.Page(c), practice))
}

func (h Handlers) keepsake(c echo.Context, student model.Student) (k pages.Keepsake, err error) {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	k.Student, k.Named = student, c.QueryParam("name") == "on"
	if k.Progress, err = h.Students.Own(ctx, campaign, student); err != nil {
		return k, err
	}
	if k.Honours, err = h.Results.OwnCertificates(ctx, campaign, student); err != nil && !problem.Is(err, problem.NotFound) {
		return k, err
	}
	var check input.Checker
	k.Honour = check.Number("certificate", cmp.Or(c.QueryParam("certificate"), "0"), 0, len(k.Honours))
	return k, check.Problems.Err()
}

// Keepsake offers a student's card or certificate as a picture.
func (h Handlers) Keepsake(c echo.Context, student model.Student) error {
	k, err := h.keepsake(c, student)
	if err != nil {
		return err
	}
	return web.Render(c, pages.KeepsakePage(web.Page(c), k))
}

// KeepsakePicture sends the keepsake as an SVG, with the backers' logos inlined.
func (h Handlers) KeepsakePicture(c echo.Context, student model.Student) error {
	k, err := h.keepsake(c, student)
	if err != nil {
		return err
	}
	k.Logos = map[string]string{}
	for _, backer := range web.Campaign(c).Branding.Backers {
		if backer.Logo == "" {
			continue
		}
		logo, err := h.Campaigns.Picture(c.Request().Context(), student.CampaignID, backer.Logo)
		if err != nil {
			return err
		}
		k.Logos[backer.Logo] = views.InlinePicture(logo)
	}
	c.Response().Header().Set("Content-Type", web.SVG)
	return web.Render(c, pages.KeepsakePicture(web.Page(c), k, h.Origin(c)))
}
