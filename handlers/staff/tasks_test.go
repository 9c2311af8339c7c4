package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/activity/tasks"
	"daka/services/core/access"
)

func TestTasksAreEditedExportedRemovedAndImportedAgain(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin, day := f.Administrator(), webtest.AdminTasksPath+"/2026-12-12"
	refused := admin.Get(day).Submit("#task", "task_question_2", "Half?", "task_options_2", "1/2\n-2", "task_right_2", "C")
	refused.Says("#task_right_2-error", "error.task_right", "Last", "B").Submit("#task", "task_right_2", "A").
		Says("#days", "task.questions", "Count", 1)
	before := admin.Get(webtest.AdminTasksPath + "/export").Body
	for _, query := range []string{"format=csv&lang=en", "format=xlsx&lang=zh-CN"} {
		file := admin.Get(webtest.AdminTasksPath + "/export?" + query).Body
		admin.Post(day+"/remove").Is(http.StatusOK).Omits("task.questions", "Count", 1)
		admin.Upload(webtest.AdminTasksPath, "file", []byte(file)).Is(http.StatusOK)
		if after := admin.Get(webtest.AdminTasksPath + "/export?lang=en").Body; after != before {
			t.Errorf("%s came back as\n%swant\n%s", query, after, before)
		}
	}
	admin.Get("/admin/audit").Says("main", "action.task_saved").Says("main", "action.task_removed").Says("main", "action.tasks_imported").
		Says("main", "action.tasks_exported")

	coordinator := f.Staff("head@example.com", f.Zhang.SchoolID)
	for _, path := range []string{webtest.AdminTasksPath, webtest.AdminTasksPath + "/export", day} {
		coordinator.Get(path).Is(http.StatusForbidden)
	}
	for _, path := range []string{webtest.AdminTasksPath, day, day + "/remove"} {
		coordinator.Post(path).Is(http.StatusForbidden)
	}
}

func TestRedrawnDivisionsArePreviewedEvenBeforeTheCampaignBegins(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, map[string]string{"start": "2026-12-20", "divisions": "Lower=1-3,Upper=4-6,Junior=7-9"})
	const file = "date,division,text\n2026-12-20,Lower,a\n2026-12-20,Upper,b\n2026-12-21,Upper,c\n"
	_, err := f.Tasks.ImportFile(f.Ctx, access.Operator(), f.Campaign, tasks.File{Content: []byte(file)})
	f.Must(err)
	f.Must(f.Results.AddTier(f.Ctx, access.Operator(), f.Campaign.ID,
		map[string]string{"title": "Gold", "board": "students", "within": "division", "measure": "rank", "bound": "1"}))
	admin := f.Administrator()
	redraw := func(divisions ...string) *webtest.Reply {
		return admin.Get(webtest.PathOfSetting("divisions")).Submit("main form", divisionRows(divisions...)...)
	}
	redraw("Lower 1 2", "Middle 3 4", "Senior 5 6", "Secondary 7 9").
		Says("#effect", "consequence.division_regraded", "Name", "Lower", "Count", 1,
			"Grades", webtest.Text("settings.span", "From", webtest.Text("grade_name.1"), "To", webtest.Text("grade_name.2"))).
		Says("#effect", "consequence.division_set_aside", "Name", "Upper", "Count", 2).
		Says("#effect", "consequence.division_leads_on", "Name", "Upper", "New", "Senior").
		Says("#effect", "consequence.division_renamed", "Name", "Junior", "New", "Secondary").
		Says("#effect", "consequence.division_without_tasks", "Name", "Middle").Says("#effect", "consequence.division_awards").
		Submit("main form")
	admin.Get(webtest.AdminTasksPath).Says("main", "task.set_aside", "Count", 2, "Name", "Upper")
	redraw("Upper 1 6", "", "", "").Says("#effect", "consequence.division_returns", "Name", "Upper", "Count", 2).
		Says("#effect", "consequence.lost_division", "Name", "Secondary")
}

func TestADayOpensATaskThatChildrenGet(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, map[string]string{"divisions": "Lower=1-3,Upper=4-6"})
	const file = "date,division,text\n2026-12-11,Lower,Ants\n2026-12-11,Upper,Bees\n2026-12-12,Upper,Cats\n"
	_, err := f.Tasks.ImportFile(f.Ctx, access.Operator(), f.Campaign, tasks.File{Content: []byte(file)})
	f.Must(err)
	admin := f.Administrator()
	follow := func(page *webtest.Reply, link string) *webtest.Reply {
		return admin.Get(page.Find(link).AttrOr("href", ""))
	}
	const current, everyone, tomorrow = "#divisions [aria-current]", "#divisions a", `a[href$="/tasks/2026-12-11"]`

	today := admin.Get(webtest.AdminPath).Says("#shortcuts "+tomorrow, "today.next_task")
	lower := follow(today, tomorrow).Shows(current, "Lower").Shows("#task_text", "Ants")
	follow(lower, everyone).Says(current, "task.everyone").Submit("#task", "task_text", "Dogs").
		Says("main", "warning.task_unused").Omits("done.task_saved")
	follow(admin.Get(webtest.AdminTasksPath), tomorrow).Shows(current, "Lower").
		Submit("#task", "task_text", "Eels").Says(".notice", "done.task_saved")

	upper := admin.Get(webtest.AdminTasksPath+"/2026-12-12").Shows(current, "Upper")
	follow(upper, everyone).Submit("#task", "task_text", "Fish").Says(".notice", "done.task_saved")
	admin.Get(webtest.AdminTasksPath+"/2026-12-12").Says(current, "task.everyone").Shows("#task_text", "Fish")
	admin.Get(webtest.AdminTasksPath+"/2026-12-13").Says(current, "task.everyone")
}
