package site

import (
	"net/url"
	"strings"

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
	notice, page := web.FlashOf(c), web.Page(c)
	task.Repeated = notice.Key == "repeated"
	if notice.Kept != nil && (notice.Kept["day"] != task.Day.String() || notice.Kept["version"] != task.Version()) {
		notice.Kept, page.Warning = nil, page.T("error.task_changed") // they answer other questions
	}
	return web.Render(c, pages.TaskPage(page, task, views.Form{Values: notice.Kept}))
}

// answersIn joins the boxes that were ticked for one question.
func answersIn(fields url.Values) tasks.Answers {
	answers := tasks.Answers{}
	for name, values := range fields {
		if answers[name] = values[0]; strings.HasPrefix(name, "answer_") {
			answers[name] = strings.Join(values, "")
		}
	}
	delete(answers, views.TokenField)
	return answers
}

// KeepingAnswers carries a quiz's answers through the sign-in of a student who turns out to be signed out.
func (h Handlers) KeepingAnswers(attempt echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := attempt(c)
		if problem.Is(err, problem.SignedOut) {
			return h.AskToSignIn(c, answersIn(c.Request().PostForm))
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
	return pages.Task{Student: student, Offer: offer, Days: days, Now: h.Now()}, err
}

// AttemptTask marks a student's answers, and leads to their score.
func (h Handlers) AttemptTask(c echo.Context, student model.Student) error {
	address := campaignPaths(c).For(student.ID).Task()
	outcome, refusal := h.Tasks.Attempt(c.Request().Context(), web.Campaign(c), student, answersIn(c.Request().PostForm))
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
		if form.Values = answersIn(c.Request().PostForm); problem.Is(refusal, problem.Conflict) {
			form.Values = nil // they answer other questions
		}
		page := web.Page(c)
		page.Address = address
		return pages.TaskPage(page, task, form)
	})
}

// sentTwice tells a second tap from another tab's attempt of the same number, which the student must learn was dropped.
func (h Handlers) sentTwice(c echo.Context, student model.Student) bool {
	return h.Tasks.ScoredAlike(c.Request().Context(), web.Campaign(c), student, answersIn(c.Request().PostForm))
}
