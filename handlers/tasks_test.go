package handlers_test

import (
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/platform/confirm"
)

const (
	taskPath      = "/c/read/task"
	taskAdminPath = "/admin/campaigns/read/tasks"
)

func (f fixture) setTask(day, prompt string) {
	f.T.Helper()
	f.Must(f.Tasks.Set(f.Ctx, access.Operator(), f.campaign, tasks.Slot{Date: day}, tasks.Edit{Form: tasks.Form{
		"task_text": "Read about tides", "task_link": "https://example.com/tides", "task_credits": "3", "task_attempts": "2",
		"task_question_1": prompt, "task_options_1": "Wind\r\nMoon", "task_right_1": "B",
	}, Answer: confirm.Anything()}))
}

func TestTaskKeepsTheHighestAttemptAndShowsAnswersTheDayAfter(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.setTask("2026-12-10", "What pulls?")
	f.setTask("2026-12-11", "Tomorrow's")
	child := f.Student(f.Consenting(f.zhang))
	child.Get(mePath).Shows("#task", "Read about tides", "2 attempts left")
	child.Get(taskPath + "?day=2026-12-11").Is(http.StatusNotFound).Hides("Tomorrow")

	first := child.Get(taskPath).Hides("data-right", "2026-12-11")
	first.Submit("#quiz").Is(http.StatusBadRequest).Shows(".error", "Choose an answer")
	second := first.Submit("#quiz", "answer_1", "B").Shows("main", "Attempt 1: 13 credits", "1 attempt left")
	first.Submit("#quiz", "answer_1", "A").Shows("main", "already in", "1 attempt left")
	f.setTask("2026-12-10", "What pushes?")
	changed := second.Submit("#quiz", "answer_1", "A").Is(http.StatusConflict).Shows("main", "have changed", "What pushes?")
	changed.Submit("#quiz", "answer_1", "A").Shows("main", "Attempt 2: 10 credits", "No attempts").Hides("data-right")
	child.Get(mePath).Shows(".earned", "+13")

	f.Clock.Advance(24 * time.Hour)
	first.Submit("#quiz", "answer_1", "B").Is(http.StatusConflict).Shows(".alert", "another day")
	child.Get(taskPath+"?day=2026-12-10").Shows("[data-right]", "Moon")
	f.wantEntries(f.zhang, 2)
}

func TestTaskCreditsTheSiblingWhosePageItWas(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.setTask("2026-12-10", "What pulls?")
	phone := f.Student(f.Consenting(f.zhang))
	page := phone.Get(taskPath)
	phone.Post("/signin", "code", f.Code(f.Consenting(f.li)))
	page.Submit("#quiz", "answer_1", "B").Shows(".kicker", "张三丰")
	f.wantEntries(f.zhang, 1)
	f.wantEntries(f.li, 0)
}

func TestTasksAreEditedExportedRemovedAndImportedAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	admin, day := f.Administrator(), taskAdminPath+"/2026-12-12"
	refused := admin.Get(day).Submit("#task", "task_question_2", "Half?", "task_options_2", "1/2\n-2", "task_right_2", "C")
	refused.Shows("#task_right_2-error", "from A to B").Submit("#task", "task_right_2", "A").Shows("#days", "1 question")
	before := admin.Get(taskAdminPath + "/export").Body
	for _, query := range []string{"format=csv&lang=en", "format=xlsx&lang=zh-CN"} {
		file := admin.Get(taskAdminPath + "/export?" + query).Body
		admin.Post(day+"/remove").Is(http.StatusOK).Hides("1 question", "1 道题")
		admin.Upload(taskAdminPath, "file", []byte(file)).Is(http.StatusOK)
		if after := admin.Get(taskAdminPath + "/export?lang=en").Body; after != before {
			t.Errorf("%s came back as\n%swant\n%s", query, after, before)
		}
	}
	admin.Get("/admin/audit").Shows("main", "Saved a task", "Removed a task", "Imported tasks", "Exported tasks")

	coordinator := f.Staff("head@example.com", f.zhang.SchoolID)
	for _, path := range []string{taskAdminPath, taskAdminPath + "/export", day} {
		coordinator.Get(path).Is(http.StatusForbidden)
	}
	for _, path := range []string{taskAdminPath, day, day + "/remove"} {
		coordinator.Post(path).Is(http.StatusForbidden)
	}
}

func TestRedrawnDivisionsArePreviewedEvenBeforeTheCampaignBegins(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"start": "2026-12-20", "divisions": "Lower=1-3,Upper=4-6,Junior=7-9"})
	const file = "date,division,text\n2026-12-20,Lower,a\n2026-12-20,Upper,b\n2026-12-21,Upper,c\n"
	_, err := f.Tasks.ImportFile(f.Ctx, access.Operator(), f.campaign, tasks.File{Content: []byte(file)})
	f.Must(err)
	f.Must(f.Results.AddTier(f.Ctx, access.Operator(), f.campaign.ID,
		map[string]string{"title": "Gold", "board": "students", "within": "division", "measure": "rank", "bound": "1"}))
	admin := f.Administrator()
	redraw := func(divisions string) *webtest.Reply {
		return admin.Get("/admin/campaigns/read/settings").Submit(`main form[action$="/settings"]`, "divisions", divisions)
	}
	redraw("Lower=1-2,Middle=3-4,Senior=5-6,Secondary=7-9").Shows("#effect",
		"Lower keeps its 1 task, which then goes to its new grades, 1-2", "Upper ends, and nobody gets its 2 tasks",
		"embeds of Upper then show Senior", "Junior is renamed Secondary", "Middle has no tasks", "Awards that are given in each division",
	).Submit("main form")
	admin.Get(taskAdminPath).Shows("main", "2 tasks are kept for the former division Upper")
	redraw("Upper=1-6").Shows("#effect", "Upper gets back the 2 tasks", "awards of Secondary end")
}
