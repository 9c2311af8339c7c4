package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
	"daka/views"
)

func TestSchoolsAreAddedCopiedAndRenamed(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	admin := f.Administrator()
	list := admin.Get("/admin/campaigns/read/schools").Shows("tbody", "一小 2", "二小 1")
	list.Submit("#add", "school", "一 小").Says("#school_name-error", "error.school_name_taken", "School", "一小")
	page := list.Submit("#add", "school", "三小").Submit("#details", "school", "第三小学", "district", "东区").Shows("h1", "第三小学")
	page.Submit(`form[action$="/join-link"]`).Shows("#join-link", "/c/read/join/").Hides(page.Text("#join-link"))
	f.Enrol(f.App.Campaign(campaigns.Form{"slug": "run"}), "一小,一班,1,赵六\n")
	admin.Get("/admin/campaigns/run/schools").Submit("#copy").Says(".notice", "school_list.copied", "Count", 2).Shows("tbody", "第三小学 东区 0")
	admin.Get("/admin/campaigns/run/schools?q=东区").Shows("tbody", "第三小学").Hides("二小")
}

func TestAMergerMovesCreditsAndWidensNoMovedRole(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		clashing := f.Enrol(f.Campaign, "二小,向日葵班,S7009,赵六\n三小,向日葵班,S7001,孙七\n")[4]
		f.CheckedIn(f.Wang)
		f.Settle()
		f.Staff("head@example.com", f.Wang.SchoolID)
		f.Staff("twin@example.com", f.Wang.SchoolID, "向日葵班")
		admin, merge := f.Administrator(), "/merge?into="+views.ID(f.Zhang.SchoolID)
		admin.Get(schoolPath(clashing.SchoolID)+merge).Shows("main", "向日葵班（三小）").Says("main", "merge.apart")
		admin.Get(schoolPath(f.Wang.SchoolID)+merge+"&apart=on").
			Shows("#transfers", "twin@example.com "+webtest.Text("people.teacher_of", "Classes", "向日葵班（二小）"))
		admin.Post(schoolPath(f.Zhang.SchoolID) + merge).Is(http.StatusConflict)
		admin.Get(schoolPath(f.Wang.SchoolID)+merge).Shows("#transfers", "twin@example.com "+webtest.Text("merge.no_role")).
			Submit("#confirm form").
			Says("main", "school_page.students", "Count", 4).
			Shows("#staff", "head@example.com "+webtest.Text("people.teacher_of", "Classes", "蒲公英班")).Hides("twin@example.com")
		f.Settle()
		f.Visitor().Get("/c/read/boards/schools/overall").Shows("table.board", "一小", "10").Hides("二小")
		f.Visitor().Get("/c/read/schools/"+views.ID(f.Wang.SchoolID)).Is(http.StatusOK).Shows("h1", "一小")
	})
}
