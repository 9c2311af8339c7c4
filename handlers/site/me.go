package site

import (
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/store"
	pages "daka/views/site"
)

// StudentHandler handles a request of a signed-in student.
type StudentHandler func(echo.Context, store.Student) error

// SignedIn lets in a signed-in student.
func (h Handlers) SignedIn(handle StudentHandler) echo.HandlerFunc {
	return func(c echo.Context) error {
		student, err := h.Student(c)
		if err != nil {
			return err
		}
		return handle(c, student)
	}
}

// Consenting is SignedIn, but sends a student whose guardian hasn't consented to do that first.
func (h Handlers) Consenting(handle StudentHandler) echo.HandlerFunc {
	return h.SignedIn(func(c echo.Context, student store.Student) error {
		if !student.Consented() {
			h.ComeBack(c, nil)
			return h.redirectFor(c, student, "/consent")
		}
		return handle(c, student)
	})
}

// redirectFor leads to one of the campaign's pages, for this student rather than a sibling.
func (h Handlers) redirectFor(c echo.Context, student store.Student, path string) error {
	return web.Redirect(c, h.addressFor(c, student, path))
}

func (h Handlers) addressFor(c echo.Context, student store.Student, path string) string {
	if len(h.Sessions.Children(c)) > 1 {
		return pages.ChildPath(web.Campaign(c), student, path)
	}
	return "/c/" + web.Campaign(c).Slug + path
}

// Me shows a student's own page.
func (h Handlers) Me(c echo.Context, student store.Student) error {
	span := scoring.Overall
	if named := c.QueryParam("period"); named != "" {
		if span = scoring.Span(named); !slices.Contains(scoring.Spans(), span) {
			return problem.New(problem.NotFound, "no_board")
		}
	}
	progress, err := h.Students.Progress(c.Request().Context(), web.Campaign(c), student, span)
	if err != nil {
		return err
	}
	siblings, err := h.siblings(c)
	if err != nil {
		return err
	}
	task, err := h.Tasks.Latest(c.Request().Context(), web.Campaign(c), web.Campaign(c).Today(progress.Now), progress.Entries)
	if err != nil {
		return err
	}
	me := pages.Me{Student: student, Progress: progress, Siblings: siblings, Task: task}
	if me.Rewards, err = h.Rewards.Glance(c.Request().Context(), student, progress.History); err != nil {
		return err
	}
	if me.Result, err = h.Results.Own(c.Request().Context(), web.Campaign(c), student, progress.History); err != nil {
		return err
	}
	if me.Others, err = h.otherCampaigns(c, student); err != nil {
		return err
	}
	return web.Render(c, pages.MePage(web.Page(c), me))
}

func (h Handlers) otherCampaigns(c echo.Context, student store.Student) ([]pages.OtherCampaign, error) {
	places, err := h.Students.OtherPlaces(c.Request().Context(), web.Campaign(c), student)
	others := make([]pages.OtherCampaign, len(places))
	for i := 0; i < len(places) && err == nil; i++ {
		others[i].Place = places[i]
		others[i].Honours, err = h.Results.OwnCertificates(c.Request().Context(), places[i].Campaign, places[i].Student)
		if problem.Is(err, problem.NotFound) {
			err = nil
		}
	}
	return others, err
}

// MakeUp checks a student in for a missed day.
func (h Handlers) MakeUp(c echo.Context, student store.Student) error {
	date := c.Request().PostFormValue("day")
	if err := h.Checkins.MakeUp(c.Request().Context(), web.Campaign(c), student, date); err != nil {
		return err
	}
	day, _ := scoring.ParseDay(date) // which MakeUp has checked
	return web.Tell(c, h.addressFor(c, student, "/me"), web.Notice{Key: "made_up", Name: web.Locale(c).ShortDate(day)})
}

// CheckIn checks a student in. Whatever the outcome, their page says how things stand.
func (h Handlers) CheckIn(c echo.Context, student store.Student) error {
	if _, err := h.Checkins.Tap(c.Request().Context(), web.Campaign(c), student); err != nil {
		return err
	}
	return h.redirectFor(c, student, "/me")
}
