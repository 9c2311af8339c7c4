package site_test

import (
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
)

func TestTaskCountsItsAttemptsAndShowsAnswersTheDayAfter(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.SetTask("2026-12-10", "What pulls?")
	f.SetTask("2026-12-11", "Tomorrow's")
	child := f.Student(f.Consenting(f.Zhang))
	child.Get(webtest.MePath).Shows("#task", "Read about tides").Says("#task", "task.left", "Count", 2)
	child.Get(webtest.TaskPath + "?day=2026-12-11").Is(http.StatusNotFound).Hides("Tomorrow")

	first := child.Get(webtest.TaskPath).Hides("data-right", "2026-12-11")
	first.Submit("#quiz").Is(http.StatusBadRequest).Says(".error", "error.task_unanswered")
	second := first.Submit("#quiz", "answer_1", "A").Says("main", "task.scored", "Number", 1, "Count", 10).
		Says("main", "task.left", "Count", 1)
	first.Submit("#quiz", "answer_1", "B").Says("main", "task.repeated").Says("main", "task.left", "Count", 1)
	f.SetTask("2026-12-10", "What pushes?")
	changed := second.Submit("#quiz", "answer_1", "A").Is(http.StatusConflict).Shows("main", "What pushes?").
		Says("main", "error.task_changed")
	changed.Submit("#quiz", "answer_1", "A").Says("main", "task.scored", "Number", 2, "Count", 10).Says("main", "task.used_up").
		Hides("data-right")
	child.Get(webtest.MePath).Shows(".earned", "+10")

	f.Clock.Advance(24 * time.Hour)
	first.Submit("#quiz", "answer_1", "B").Is(http.StatusConflict).Says(".alert", "error.task_other_day")
	child.Get(webtest.TaskPath+"?day=2026-12-10").Shows("[data-right]", "Moon")
	f.WantEntries(f.Zhang, 2)
}

func TestFullMarksEndTheQuizAndAreWhatTheReviewShows(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.SetTask("2026-12-10", "What pulls?")
	child := f.Student(f.Consenting(f.Zhang))
	first := child.Get(webtest.TaskPath)
	first.Submit("#quiz", "answer_1", "B").Says("#perfect", "task.perfect").Hides(`id="quiz"`)
	child.Get(webtest.MePath).Says("#task a", "task.open")
	first.Submit("#quiz", "attempt", "2", "answer_1", "A").Is(http.StatusConflict).Says(".alert", "error.task_full_marks")
	child.Get(webtest.MePath).Shows(".earned", "+13")
	f.WantEntries(f.Zhang, 1)

	f.Clock.Advance(24 * time.Hour)
	child.Get(webtest.TaskPath+"?day=2026-12-10").Says("[data-right]", "task.chosen")
}

func TestTaskCreditsTheSiblingWhosePageItWas(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.SetTask("2026-12-10", "What pulls?")
	phone := f.Student(f.Consenting(f.Zhang))
	page := phone.Get(webtest.TaskPath)
	phone.Post("/signin", "code", f.Code(f.Consenting(f.Li)))
	page.Submit("#quiz", "answer_1", "B").Shows(".kicker", "张三丰")
	f.WantEntries(f.Zhang, 1)
	f.WantEntries(f.Li, 0)
}
