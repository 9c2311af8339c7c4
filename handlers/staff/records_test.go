package staff_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/school/schools"
	"daka/services/testkit/apptest"
	"daka/views"
)

func TestAPhoneAndItsOldTabFollowAMergedRecord(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		double := f.Consenting(f.Enrol(f.Campaign, "一小,向日葵班,S7009,张三丰\n一小,向日葵班,S7001,张三丰\n")[3])
		phone := f.Student(f.Consenting(f.Li), double)
		oldTab := phone.Get(webtest.MePath + "?student=" + views.ID(double.ID))
		teacher := f.Staff("t@example.com", f.Zhang.SchoolID, "向日葵班")
		compare := teacher.Get(webtest.StudentPath(double)+"/merge").Shows("#others", "S7001").Find("#others a").AttrOr("href", "")
		teacher.Get(compare).Submit("#confirm form").Says(".notice", "done.records_merged")

		phone.Get(webtest.MePath).Shows("h1", "张三丰")
		oldTab.Submit(webtest.CheckInForm).Is(http.StatusOK).Shows("h1", "张三丰")
		f.WantEntries(f.Zhang, 1)
		f.WantEntries(f.Li, 0)
		phone.Get("/c/read/me/data").Shows("#details", f.Code(f.Zhang), f.Code(double), "S7009")
		phone.Post("/signout", "student", views.ID(double.ID))
		phone.Get(webtest.MePath).Shows("h1", "李四").Hides("张三丰")
		teacher.Get(webtest.StudentPath(f.Zhang) + "/merge?into=" + views.ID(f.Wang.ID)).Is(http.StatusForbidden).Hides("王五")
	})
}

func TestDeletingARecordTakesNoCheckinUnseen(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher, head := f.Staff("t@example.com", f.Zhang.SchoolID, "向日葵班"), f.Staff("c@example.com", f.Zhang.SchoolID)
	teacher.Get(webtest.StudentPath(f.Li)+"/delete").Submit("#confirm form").Says(".notice", "done.record_deleted")
	oldTab := head.Get(webtest.StudentPath(f.Zhang) + "/delete")
	f.CheckedIn(f.Zhang)
	teacher.Post(webtest.StudentPath(f.Zhang)+"/delete").Is(http.StatusForbidden).Says("main", "error.record_has_checkins")
	refused := oldTab.Submit("#confirm form").Is(http.StatusConflict)
	refused.Says(".alert", "form.newer_shown").Hides(views.English.T("form.newer_marked"))
	refused.Submit("#confirm form").Says(".notice", "done.record_deleted")
	wantEnrolled(f, 1)
	f.Administrator().Get("/admin/audit").Says("main", "action.record_delete").Hides("张三丰")
}

func TestAddingANamesakeAsksFirst(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	for i, number := range []string{"", "S7050"} {
		asked := admin.Get(schoolPath(f.Zhang.SchoolID)+"/new-student").
			Submit("main form", "class", "向日葵班", "name", "李四", "student_no", number).
			Is(http.StatusBadRequest).Says("#name-error", "error.class_namesake", "Name", "李四 S7002")
		wantEnrolled(f, int64(3+i))
		asked.Submit("main form", "namesake", "on").Says(".notice", "done.class_student_added")
	}
}

func TestAWrongTickIsUndoneOnItsDayOnly(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher := f.Staff("t@example.com", f.Zhang.SchoolID, "向日葵班")
	f.CheckedIn(f.Zhang)
	page := teacher.Get("/admin/campaigns/read/classes").Submit("#record", "student", views.ID(f.Li.ID)).Shows("#untick", "李四")
	teacher.Post(webtest.StudentPath(f.Zhang)+"/untick", "day", "2026-12-10").Is(http.StatusConflict).
		Says("main", "error.class_nothing_to_untick")
	teacher.Post(webtest.StudentPath(f.Li)+"/untick", "day", "2026-12-09").Is(http.StatusConflict).Says("main", "error.class_untick_stale")
	page.Submit("#untick form").Says(".notice", "done.class_unticked").Shows("#class_never", "李四")
	if rows := f.Board(f.Campaign, rankings.Students, "day").Rows; len(rows) != 1 {
		t.Errorf("the day's board has %v", rows)
	}
	f.CheckedIn(f.Li)
	f.WantEntries(f.Li, 3)
}

func TestUndoneTicksTakeNoPlaceInTheOrderOfArrival(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		teacher := f.Staff("t@example.com", f.Li.SchoolID, f.Li.Class)
		class := teacher.Get("/admin/campaigns/read/classes").Submit("#record", "student", views.ID(f.Li.ID))
		wang := f.CheckedIn(f.Wang)
		wang.Get(webtest.MePath).Says("main", "me.arrival", "Nth", "2nd")
		class.Submit("#untick form")
		f.CheckedIn(f.Zhang).Get(webtest.MePath).Says("main", "me.arrival", "Nth", "2nd")
		f.CheckedIn(f.Li).Get(webtest.MePath).Says("main", "me.arrival", "Nth", "3rd")
		wang.Get(webtest.MePath).Hides("2nd")
	})
}

func TestAMergeThatIsConfirmedAgainSaysThatItIsDone(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher := f.Staff("t@example.com", f.Zhang.SchoolID, f.Zhang.Class)
	address := webtest.StudentPath(f.Li) + "/merge?into=" + views.ID(f.Zhang.ID)
	secondTab := teacher.Get(address)
	teacher.Get(address).Submit("#confirm form").Says(".notice", "done.records_merged")
	secondTab.Submit("#confirm form").Is(http.StatusNotFound).Says("main", "error.student_merged", "Name", "张三丰")
	f.Staff("c@example.com", f.Wang.SchoolID).Get(webtest.StudentPath(f.Li)).Says("main", "error.no_student").Hides("张三丰")
}

func TestATeacherAndTheirBookmarkFollowARenamedClass(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher, head := f.Staff("t@example.com", f.Zhang.SchoolID, "向日葵班"), f.Staff("c@example.com", f.Zhang.SchoolID)
	edit := head.Get(schoolPath(f.Zhang.SchoolID)+"/classes").Find("#classes a").AttrOr("href", "")
	oldTab := head.Get(edit)
	head.Get(edit).Submit("#details", "class", "三(2)班").Shows("#classes", "三(2)班 "+webtest.Text("grade_name.3")+" 2")
	oldTab.Submit("#details", "class", "四1班").Is(http.StatusConflict).Shows(".newer", "三(2)班")
	teacher.Get(schoolPath(f.Zhang.SchoolID)+"/class?class=向日葵班").Shows("h1", "三(2)班").Shows("#class_never", "张三丰")
	teacher.Get("/admin/campaigns/read/students?q=三年级二班").Shows("main", "张三丰")
}

func TestAJoinFormKnowsARosteredChildInAnySpellingOfTheClass(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	f.Enrol(f.Campaign, "一小,三年级10班,1,白露\n一小,三年级2班,1,赵六\n")
	school, err := f.DB.School(f.Ctx, f.Zhang.SchoolID)
	f.Must(err)
	form := f.Visitor().Get("/c/read/join/"+views.ID(school.ID)+"/"+schools.JoinToken(f.Keys, school)).
		Shows("select", "三年级2班 三年级10班 向日葵班")
	for class, key := range map[string]string{
		"三年级二班": "error.join_name_taken", "三(2)": "error.join_name_taken", "2班": "error.join_name_elsewhere", "302": "error.join_name_taken",
	} {
		f.Case(class, func(_ *testing.T) {
			form.Submit("main form", "name", "赵六", "other_class", class).
				Is(http.StatusBadRequest).Says("#child_name-error", key)
		})
	}
	form.Submit("main form", "name", "钱七", "other_class", "3-2").Shows("main", "一小 三年级2班")
}
