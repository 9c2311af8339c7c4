package site

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/activity/tasks"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/platform/paths"
	"daka/services/platform/problem"
	"daka/views"
	pages "daka/views/site"
)

// Task shows today's task, or that of an earlier ?day with its answers.
func (h Handlers) Task(c echo.Context, student model.Student) error {
	task, err := h.taskPage(c, student, c.QueryParam("day"))
	if err != nil {
		return err
	}
	flash, page := web.FlashOf(c), web.Page(c)
	task.Repeated = flash.Key == "repeated"
	if flash.Kept != nil && (flash.Kept["day"] != task.Day.String() || flash.Kept["version"] != task.Version()) {
		flash.Kept, page.Warning = nil, page.T("error.task_changed") // the answers belong to other questions
	}
	return web.Render(c, pages.TaskPage(page, task, views.Form{Values: flash.Kept}))
}

// KeepingAnswers carries a quiz's answers through the sign-in of a student who turns out to be signed out.
func (h Handlers) KeepingAnswers(attempt echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := attempt(c)
		if problem.Is(err, problem.SignedOut) {
			return h.AskToSignIn(c, web.Answers(c.Request().PostForm))
		}
		return err
	}
}

func (h Handlers) taskPage(c echo.Context, student model.Student, date string) (pages.Task, error) {
	ctx, campaign := c.Request().Context(), web.Campaign(c)
	offer, err := h.Tasks.Show(ctx, campaign, student, date)
	if err != nil {
		return pages.Task{}, err
	}
	days, err := h.Tasks.DaysOf(ctx, campaign, student)
	if err != nil {
		return pages.Task{}, err
	}
	return pages.Task{Student: student, Offer: offer, Days: days, Now: h.Now()}, nil
}

// AttemptTask marks a student's answers, and redirects to their score.
func (h Handlers) AttemptTask(c echo.Context, student model.Student) error {
	address := campaignPaths(c).For(student.ID).Task()
	outcome, refusal := h.Tasks.Attempt(c.Request().Context(), web.Campaign(c), student, web.Answers(c.Request().PostForm))
	switch {
	case refusal == nil && outcome == ledger.Already && !h.sentTwice(c, student):
		return web.RedirectWithFlash(c, paths.WithQuery(address, "repeated", "1"), web.Flash{Key: "repeated"})
	case refusal == nil && c.Request().PostForm.Has(tasks.AnswerField(0)):
		return web.Redirect(c, address)
	case refusal == nil: // there were no questions, and so there is only the stamp to show
		return web.Redirect(c, h.pathsFor(c, student).Me())
	case !web.IsUserError(refusal):
		return refusal
	}
	task, err := h.taskPage(c, student, "")
	if err != nil {
		return err
	}
	return web.RenderFormError(c, refusal, func(form views.Form) templ.Component {
		form.Values = web.Answers(c.Request().PostForm)
		if problem.Is(refusal, problem.Conflict) {
			form.Values = nil // the answers belong to other questions
		}
		return pages.TaskPage(web.PageAt(c, address), task, form)
	})
}

// sentTwice tells a double tap from a different attempt in another tab. The student must be told that the latter was dropped.
func (h Handlers) sentTwice(c echo.Context, student model.Student) bool {
	return h.Tasks.ScoredAlike(c.Request().Context(), web.Campaign(c), student, web.Answers(c.Request().PostForm))
}
