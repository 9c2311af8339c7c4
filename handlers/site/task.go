package site

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/ledger"
	"daka/services/problem"
	"daka/services/store"
	"daka/views"
	pages "daka/views/site"
)

// Task shows today's task, or that of an earlier ?day with its answers.
func (h Handlers) Task(c echo.Context, student store.Student) error {
	task, err := h.taskPage(c, student, c.QueryParam("day"))
	if err != nil {
		return err
	}
	task.Repeated = c.QueryParam("repeated") != ""
	return web.Render(c, pages.TaskPage(web.Page(c), task, views.Form{}))
}

func (h Handlers) taskPage(c echo.Context, student store.Student, date string) (pages.Task, error) {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	offer, err := h.Tasks.Show(ctx, campaign, student, date)
	if err != nil {
		return pages.Task{}, err
	}
	days, err := h.Tasks.DaysSoFar(ctx, campaign)
	return pages.Task{Student: student, Offer: offer, Days: days, Now: h.Now()}, err
}

// AttemptTask marks a student's answers, and leads to their score.
func (h Handlers) AttemptTask(c echo.Context, student store.Student) error {
	address := pages.ChildPath(web.Campaign(c), student, "/task")
	outcome, refusal := h.Tasks.Attempt(c.Request().Context(), web.Campaign(c), student, web.Posted(c))
	switch {
	case refusal == nil && outcome == ledger.Already:
		return web.Redirect(c, address+"&repeated=1")
	case refusal == nil:
		return web.Redirect(c, address)
	case !web.Mendable(refusal):
		return refusal
	}
	task, err := h.taskPage(c, student, "")
	if err != nil {
		return err
	}
	return web.Refuse(c, refusal, func(form views.Form) templ.Component {
		if problem.Is(refusal, problem.Conflict) {
			form.Values = nil // they answer other questions
		}
		page := web.Page(c)
		page.Address = address
		return pages.TaskPage(page, task, form)
	})
}
