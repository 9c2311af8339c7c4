package staff_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/views"
)

// classroom is class 3A of one school, with its teacher, another class and another school.
type classroom struct {
	*webtest.Site
	campaign                         *model.Campaign
	chen, li, wang, nextDoor, remote model.Student
	teacher                          *webtest.Visitor
	school, page                     string
}

func openClassroom(t *testing.T, app *apptest.App) classroom {
	c := classroom{Site: webtest.Serve(t, app), campaign: app.Campaign(nil)}
	s := app.Enrol(c.campaign, "东湖小学,3A,1,陈晓彤\n东湖小学,3A,2,李明\n东湖小学,3A,10,王芳\n东湖小学,3B,1,赵磊\n西山小学,3A,1,孙悦\n")
	c.chen, c.li, c.wang, c.nextDoor, c.remote = app.Consenting(s[0]), s[1], s[2], s[3], s[4]
	c.teacher = c.Staff("teacher@example.com", c.chen.SchoolID, "3A")
	c.school = webtest.AdminPath + "/schools/" + views.ID(c.chen.SchoolID)
	c.page = c.school + "/class?class=3A"
	return c
}

func (c classroom) about(student model.Student) string {
	return webtest.AdminPath + "/students/" + views.ID(student.ID)
}

func TestClassPageSortsChildrenAndRecordsABatchOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := openClassroom(t, app)
		c.Student(c.chen)
		page := c.teacher.Get(webtest.AdminPath+"/classes").Is(http.StatusOK).Hides("赵磊", "孙悦").
			Shows("#class_not_yet", "陈晓彤").Shows("#class_never", "李明", "王芳").Shows("#reminder", c.URL+"/c/read/me").
			Says("#reminder", "classes.reminder_text", "Done", 0, "Size", 3)
		if reminder := page.Text("#reminder"); strings.ContainsAny(reminder, "陈李王") {
			t.Errorf("the reminder names a child: %s", reminder)
		}
		_, err := c.Checkins.Tap(c.Ctx, c.campaign, c.chen)
		c.Must(err)
		chen, li := views.ID(c.chen.ID), views.ID(c.li.ID)
		c.teacher.Post(c.page, "day", "2026-12-10", "student", chen, "student", li, "student", li).Is(http.StatusOK).
			Shows("#class_done", "李明 2 "+webtest.Text("source.from_4")).
			Says("#reminder", "classes.reminder_text", "Done", 2, "Size", 3, "Waiting", 1)
		page.Submit("#record", "student", li).Says(".notice", "done.class_already")
		entries, err := c.DB.Entries(c.Ctx, c.chen.ID, c.li.ID)
		c.Must(err)
		if len(entries) != 2 || entries[1].Source != model.FromTeacher || entries[1].StaffID == 0 || entries[1].Score != 10 {
			t.Errorf("the ledger holds %+v", entries)
		}
	})
}

func TestClassBatchIsRefusedWhole(t *testing.T) {
	t.Parallel()
	c := openClassroom(t, apptest.Open(t, apptest.Stores{}))
	li := views.ID(c.li.ID)
	c.teacher.Post(c.page, "day", "2026-12-09", "student", li).Says(".alert", "error.class_stale_day").Hides(`" checked`)
	c.teacher.Post(c.page, "day", "2026-12-10").Says(".alert", "error.class_none_ticked")
	c.teacher.Post(c.page, "day", "2026-12-10", "student", li, "student", views.ID(c.nextDoor.ID)).
		Says(".alert", "error.class_student_left").Shows("li:has([checked])", "李明")
	c.Change(c.campaign, campaigns.Form{"end": "2026-12-09"})
	c.teacher.Post(c.page, "day", "2026-12-10", "student", li).Says(".alert", "error.class_not_running").Hides(`type="checkbox"`)
	if entries, err := c.DB.Entries(c.Ctx, c.li.ID, c.nextDoor.ID); err != nil || len(entries) > 0 {
		t.Errorf("the ledger holds %+v (%v)", entries, err)
	}
}

func TestClassesStandInNaturalOrder(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	site, want := webtest.Serve(t, app), []string{"一年级2班", "一年级10班", "二年级1班", "三2班", "三11班", "初一", "初二", "高一", "十一班"}
	var rows strings.Builder
	for i, class := range slices.Backward(want) {
		fmt.Fprintf(&rows, "东湖小学,%s,%d,学生%d\n", class, i, i)
	}
	app.Enrol(app.Campaign(nil), rows.String()+"西山小学,1,1,孙悦\n")
	admin := site.Administrator()
	school := admin.Get(webtest.AdminPath+"/classes?q=东湖").Hides("西山").Find(".list a").AttrOr("href", "")
	if got := admin.Get(school).Texts("tbody a"); !slices.Equal(got, want) {
		t.Errorf("classes stand as %q", got)
	}
}

func TestTeacherAddsRenamesAndReissues(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := openClassroom(t, app)
		form := c.teacher.Get(c.school + "/new-student?class=3A")
		form.Submit("main form", "name", "周宁", "student_no", "2").Says(".error", "error.number_taken")
		code := form.Submit("main form", "name", "周宁", "student_no", "4").Shows(".slip", "周宁").Text(".slip-code")
		c.Visitor().Post("/signin", "code", code).Is(http.StatusOK).Shows("main", "周宁")
		c.Staff("head@example.com", c.chen.SchoolID).Post(c.school+"/new-student", "class", "4C", "name", "吴桐").Shows(".slip", "4C")

		c.teacher.Post(c.page, "day", "2026-12-10", "student", views.ID(c.chen.ID))
		c.Board(c.campaign, rankings.Students, "overall")
		c.Visitor().Get("/c/read/boards/students/overall").Shows("main", "陈*彤")
		edit := c.teacher.Get(c.about(c.chen) + "/edit")
		edit.Submit(`[action$="/name"]`, "name", " ").Says(".error", "error.required")
		edit.Submit(`[action$="/name"]`, "name", "陈晓桐").Shows("h1", "陈晓桐")
		c.Visitor().Get("/c/read/boards/students/overall").Shows("main", "陈*桐")

		phone := c.Student(c.chen)
		code = edit.Submit(`[action$="/code"]`).Hides(c.Code(c.chen)).Text(".slip-code")
		phone.Get("/c/read/me").Hides("陈晓桐")
		c.Visitor().Post("/signin", "code", c.Code(c.chen)).Says("main", "error.code_unknown")
		c.Visitor().Post("/signin", "code", code).Shows("main", "陈晓桐")
	})
}

func TestSlipsAndClassPagesKeepToTheScope(t *testing.T) {
	t.Parallel()
	c := openClassroom(t, apptest.Open(t, apptest.Stores{}))
	want := []string{c.Code(c.chen), c.Code(c.li), c.Code(c.wang)}
	if got := c.teacher.Get(c.school + "/slips").Texts(".slip-code"); !slices.Equal(got, want) {
		t.Errorf("the teacher's slips hold %q, want %q", got, want)
	}
	if got := c.Administrator().Get(c.school + "/slips").Texts(".slip-sheet h2"); len(got) != 2 {
		t.Errorf("two classes are on the sheets %q", got)
	}
	for _, path := range []string{
		c.school + "/slips?class=3B", c.school + "/slips?student=" + views.ID(c.nextDoor.ID), c.school + "/class?class=3B",
		c.about(c.remote) + "/edit", webtest.AdminPath + "/classes?school=" + views.ID(c.remote.SchoolID),
		webtest.AdminPath + "/joined?school=" + views.ID(c.remote.SchoolID),
	} {
		c.teacher.Get(path).Is(http.StatusForbidden)
	}
	for _, path := range []string{c.school + "/new-student", c.about(c.nextDoor) + "/name", c.about(c.nextDoor) + "/code"} {
		c.teacher.Post(path, "class", "3B", "name", "周宁").Is(http.StatusForbidden)
	}
}

func TestOnlyThoseWhoJoinedByLinkCanBeRemoved(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		c := openClassroom(t, app)
		var joined []model.Student
		for i, class := range []string{"3A", "3B", "3A"} {
			joined = append(joined, model.Student{
				CampaignID: c.campaign.ID, SchoolID: c.chen.SchoolID, Class: class,
				Name: fmt.Sprint("新生", i), EncryptedCode: []byte{byte(i)}, JoinedAt: int64(i + 1),
			})
		}
		c.Must(c.DB.Write(c.Ctx, func(tx *store.Tx) error { return tx.AddStudents(c.Ctx, joined) }))
		c.Administrator().Get(webtest.AdminPath+"/joined").Shows("#joined div > a", "新生2 新生1 新生0")
		list := c.teacher.Get(webtest.AdminPath+"/joined").Shows("#joined div > a", "新生2 新生0").Hides("陈晓彤")
		c.teacher.Get(list.Find("#joined .button").AttrOr("href", "")).Says("h1", "joined.confirm_title", "Name", "新生2").
			Submit("main form").Shows("#joined", "新生0").Hides("新生2")
		c.teacher.Post(webtest.AdminPath + "/joined/" + views.ID(c.chen.ID) + "/remove").Is(http.StatusConflict)
	})
}
