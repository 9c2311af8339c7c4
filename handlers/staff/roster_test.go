package staff_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

const (
	rosterPath   = "/admin/campaigns/read/roster"
	rosterHeader = "学校\t班级\t学号\t姓名\n"
)

func uploadRoster(f webtest.Fixture, visitor *webtest.Visitor, file []byte) *webtest.Reply {
	f.T.Helper()
	return visitor.Upload(rosterPath, "file", file)
}

func pasteRoster(visitor *webtest.Visitor, cells string) *webtest.Reply {
	return visitor.Post(rosterPath, "pasted", cells)
}

func wantEnrolled(f webtest.Fixture, want int64) {
	f.T.Helper()
	if count, err := f.DB.Headcount(f.Ctx, model.Scope{CampaignID: f.Campaign.ID}); err != nil || count.Enrolled != want {
		f.T.Fatalf("%d students, %v; want %d", count.Enrolled, err, want)
	}
}

func TestRosterIsPreviewedAndThenAppliedOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		preview := pasteRoster(f.Administrator(), rosterHeader+"一小\t向日葵班\tS7001\t张三峰\n一小\t玫瑰班\t1\t李四\n一小\t玫瑰班\t2\t<b>赵六\n")
		preview.Is(http.StatusOK).Says("#plan", "roster.answer_same", "Other", "张三丰", "Name", "张三峰").Shows("#new", "<b>赵六").
			Shows("#proposed", "李四", "向日葵班")
		wantEnrolled(f, 3)
		preview.Submit("#plan", "move", fmt.Sprint(f.Li.ID), "doubt_"+fmt.Sprint(f.Zhang.ID), "same").
			Is(http.StatusOK).Says(".notice", "roster.imported", "New", 1, "Changed", 1, "Moved", 1)
		if li, err := f.DB.Student(f.Ctx, f.Li.ID); err != nil || li.Class != "玫瑰班" || f.Code(li) != f.Code(f.Li) {
			t.Errorf("got %+v, %v", li, err)
		}
		preview.Submit("#plan").Is(http.StatusConflict).Says(".alert", "error.roster_upload_gone")
		wantEnrolled(f, 4)
	})
}

func TestRosterMoveThatIsNotTickedAddsAStudent(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	pasteRoster(f.Administrator(), rosterHeader+"一小\t玫瑰班\t1\t李四\n").Submit("#plan").
		Says(".notice", "roster.imported", "New", 1, "Changed", 0, "Moved", 0)
}

func TestRosterPreviewGoesStaleOnlyWithTheActorsOwnStudents(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	coordinator := f.Staff("c@example.com", f.Zhang.SchoolID)
	preview := pasteRoster(coordinator, "班级,姓名\n玫瑰班,赵六\n")
	f.Enrol(f.Campaign, "一小,玫瑰班,1,钱七\n")
	preview = preview.Submit("#plan").Is(http.StatusConflict).Says(".alert", "error.preview_changed")
	wantEnrolled(f, 4)
	f.Enrol(f.Campaign, "二小,蒲公英班,1,孙八\n")
	preview.Submit("#plan").Says(".notice", "roster.imported", "New", 1)
}

func TestRosterInGB18030NeedsOneClick(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	file, err := os.ReadFile("../../services/school/rosters/testdata/excel-gb18030.csv")
	f.Must(err)
	uploadRoster(f, f.Administrator(), file).Is(http.StatusBadRequest).
		Submit("#gb18030").Shows("#new", "李昊").Submit("#plan").Says(".notice", "roster.imported", "New", 6)
}

func TestRosterColumnsCanBeMapped(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	preview := pasteRoster(f.Administrator(), "甲\t乙\n赵六\t09\n").Shows("details[open] #mapping", "赵六")
	preview.Submit("#plan").Is(http.StatusBadRequest).Says(".alert", "error.roster_has_errors")
	preview.Submit("#mapping").Is(http.StatusBadRequest).Says("#roster_column_name-error", "error.required")
	preview.Submit("#mapping", "column_name", "0", "column_class", "0").Is(http.StatusBadRequest).Says(".error", "error.roster_column_taken")
	preview.Submit("#mapping", "column_name", "0", "column_student_no", "1", "header_row", "1").
		Says("#errors", "error.school_column_missing").
		Submit("#defaults", "school", "三小", "class", "1班").Shows("#new", "赵六 1班 三小 09").
		Submit("#plan").Says(".notice", "roster.imported", "New", 1)
}

func TestRosterErrorsArePaged(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	preview := pasteRoster(admin, rosterHeader+strings.Repeat("一小\t1\t1\t\n", 101)).Says(".alert", "roster.errors", "Count", 101).
		Omits("place.line", "Row", "102")
	next, ticket := preview.Find("nav [formaction]").AttrOr("formaction", ""), preview.Find("[name=ticket]").AttrOr("value", "")
	admin.Post(next, "ticket", ticket).Shows("#errors", "D102").Says("#errors", "place.line", "Row", "102").
		Says("#errors", "error.cell_empty")
}

func TestRosterThatCannotBeReadIsRefusedAtTheForm(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	pasteRoster(admin, " \n").Is(http.StatusBadRequest).Says("#file-error", "error.roster_nothing_sent")
	uploadRoster(f, admin, []byte("\xD0\xCF\x11\xE0")).Is(http.StatusBadRequest).Says(".alert", "error.damaged_workbook")
}

func TestRosterImportAndExportStayInScope(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	const id = "11010120150101001X"
	f.Enrol(f.Campaign, "一小,玫瑰班,"+id+",赵六\n一小,玫瑰班,2,钱七\n")
	teacher := f.Staff("t@example.com", f.Zhang.SchoolID, "向日葵班")
	outside := pasteRoster(teacher, rosterHeader+"二小\t蒲公英班\t1\t甲\n一小\t玫瑰班\t1\t乙\n")
	outside.Says("#errors", "place.line", "Row", "2", "Text", webtest.Text("error.roster_other_school", "Value", "二小", "School", "一小")).
		Says("#errors", "place.line", "Row", "3", "Text", webtest.Text("error.roster_other_class", "Value", "玫瑰班", "Choices", "向日葵班"))
	outside.Submit("#plan").Is(http.StatusBadRequest)
	pasteRoster(teacher, "学号,姓名\n"+id+",赵六\n2,钱七\n").Hides("玫瑰班").Submit("#plan", "move_all", "on").
		Says(".notice", "roster.imported", "New", 2, "Changed", 0, "Moved", 0)
	teacher.Get(rosterPath+"/export").Is(http.StatusOK).Shows("body", f.Code(f.Zhang), "****001X").Hides("玫瑰班", "王五")
	f.Staff("c@example.com", f.Wang.SchoolID).Get(rosterPath+"/export").Shows("body", f.Code(f.Wang)).Hides("一小")
}

func TestRosterUploadIsUnreadableAndBelongsToItsSenderForAnHour(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.App.Campaign(map[string]string{"slug": "run"})
	admin := f.Administrator()
	preview := pasteRoster(admin, "学校,姓名,电话\n三小,赵六,13912345678\n")
	ticket := preview.Find("[name=ticket]").AttrOr("value", "")
	paths, _ := filepath.Glob(filepath.Join(f.Config.DataDir, "*.db*"))
	if len(paths) == 0 {
		t.Fatal("found no database")
	}
	for _, path := range paths {
		if stored, _ := os.ReadFile(path); bytes.Contains(stored, []byte("13912345678")) || bytes.Contains(stored, []byte(ticket)) {
			t.Errorf("%s holds the phone number or the ticket", path)
		}
	}
	f.Staff("c@example.com", f.Zhang.SchoolID).Post(rosterPath+"/preview", "ticket", ticket).Is(http.StatusConflict)
	admin.Post("/admin/campaigns/run/roster/preview", "ticket", ticket).Is(http.StatusConflict)
	preview.Submit("#defaults").Is(http.StatusOK)
	f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error { return tx.Sweep(f.Ctx, f.Now().Add(time.Hour)) }))
	preview.Submit("#defaults").Is(http.StatusConflict)
}

func TestRosterTemplateIsRecognisedInBothLanguages(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	for _, language := range []string{"zh-CN", "en"} {
		book, err := sheet.Open(t.Context(), []byte(admin.Get(rosterPath+"/template?lang="+language).Body), "")
		f.Must(err)
		pasteRoster(admin, strings.Join(book.Sheets[0].Rows[0].Cells, ",")+"\n三小,1班,09,赵六\n").Shows("#new", "赵六 1班 三小 09")
	}
}

func TestRosterTotalsSayWhatTheButtonDoes(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Enrol(f.Campaign, "一小,玫瑰班,20260001,赵六\n")
	file := rosterHeader + "一小\t向日葵班\t20260001\t赵六\n一小\t玫瑰班\t2\t李四\n二小\t蒲公英班\tS7003\t韩子墨\n"
	preview := pasteRoster(f.Administrator(), file).
		Shows("#totals", webtest.Text("roster.new")+" 1 "+webtest.Text("roster.changed")+" 0 "+webtest.Text("roster.moved")+" 1").
		Says("#totals", "roster.unanswered", "Count", 1)
	preview = preview.Submit("#plan").Is(http.StatusConflict).Says(".alert", "error.roster_unanswered", "Count", 1)
	preview.Submit("#plan", "doubt_"+fmt.Sprint(f.Wang.ID), "other").Says(".notice", "roster.imported", "New", 2, "Changed", 0, "Moved", 1)
	if wang, err := f.DB.Student(f.Ctx, f.Wang.ID); err != nil || wang.Name != "王五" || wang.Number != "" {
		t.Errorf("got %+v, %v", wang, err)
	}
}

func TestRosterRowsCanBeLeftOutAndTakenIn(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher := f.Staff("t@example.com", f.Zhang.SchoolID, "向日葵班")
	preview := pasteRoster(teacher, "姓名,学号\n赵六,1\n钱七,2\n,\n扎西卓玛\n以下空白\n").
		Says("#passed", "place.line", "Row", "5", "Text", "扎西卓玛").Says("#passed", "place.line", "Row", "6", "Text", "以下空白").
		Says("#passed", "roster_reason.note").Shows("#by_class", "向日葵班 一小 2")
	preview = preview.Submit("#plan", "leave_out", "A2", "take_in", "A5").Is(http.StatusConflict).Says(".alert", "error.preview_changed")
	wantEnrolled(f, 3)
	preview.Shows("#new", "扎西卓玛").Shows("#passed", "赵六 "+webtest.Text("roster_reason.left_out")).Submit("#plan").
		Says(".notice", "roster.imported", "New", 2)
}

func TestRosterAsksAboutNearNamesAndOtherLongNumbers(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Enrol(f.Campaign, "三小,1班,20260001,赵六\n三小,1班,20260002,钱七\n三小,2班,1,王子涵\n三小,2班,2,苏念\n三小,2班,3,白露\n")
	file := rosterHeader + "三小\t1班\t20270001\t赵六\n三小\t1班\t20270002\t钱七\n三小\t2班\t1\t王子轩\n"
	preview := pasteRoster(f.Administrator(), file).
		Says("#plan", "roster.doubts", "Count", 3).Says("#plan", "roster.answer_other_namesake").
		Says("#plan", "roster.answer_other_unnumbered", "Name", "王子轩")
	preview = preview.Submit("#plan", "doubt_names", "on").Is(http.StatusConflict).Says(".alert", "error.roster_unanswered", "Count", 1)
	preview.Submit("#plan", "doubt_all", "other").Says(".notice", "roster.imported", "New", 1, "Changed", 2)
	if students := f.Roster(f.Campaign); students[5].Number+students[5].Name+students[8].Number+students[8].Name != "1王子涵王子轩" {
		t.Errorf("got %+v", students)
	}
}

func TestAnImportSaysWhatTheBoardsWillWithhold(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"min_named_school": "5", "divisions": "低=1-3,高=4-6"})
	pasteRoster(f.Administrator(), rosterHeader+"一小\t五年级1班\t1\t赵六\n").Submit("#plan").
		Says("main", "roster.small_shares", "Count", 2, "Number", 5).Says("main", "roster.lone_classes", "Count", 1, "Names", "一小")
}

func TestRosterIsPreviewedAnewAfterAChangeFromASecondTab(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		secondTab    func(webtest.Fixture, *webtest.Visitor)
		before, adds int64 // the students after that change, and how many the file then adds
	}{
		"the same child imported": {before: 4, adds: 0, secondTab: func(_ webtest.Fixture, admin *webtest.Visitor) {
			pasteRoster(admin, rosterHeader+"一小\t玫瑰班\t1\t赵六\n").Submit("#plan").Says(".notice", "roster.imported", "New", 1)
		}},
		"a student deleted": {before: 2, adds: 2, secondTab: func(f webtest.Fixture, admin *webtest.Visitor) {
			admin.Get(webtest.StudentPath(f.Li)+"/delete").Submit("#confirm form").Says(".notice", "done.record_deleted")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := webtest.NewFixture(t, nil)
			admin := f.Administrator()
			firstTab := pasteRoster(admin, rosterHeader+"一小\t玫瑰班\t1\t赵六\n一小\t向日葵班\t"+f.Li.Number+"\t李四\n")
			c.secondTab(f, admin)
			again := firstTab.Submit("#plan").Is(http.StatusConflict).Says(".alert", "error.preview_changed")
			wantEnrolled(f, c.before)
			again.Submit("#plan").Says(".notice", "roster.imported", "New", c.adds, "Changed", 0, "Moved", 0)
			wantEnrolled(f, c.before+c.adds)
		})
	}
}

func TestRosterKeepsACorrectionFromASecondTab(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	firstTab := pasteRoster(admin, rosterHeader+"一小\t玫瑰班\t1\t赵六\n一小\t向日葵班\t"+f.Li.Number+"\t李四\n")
	admin.Get(webtest.StudentPath(f.Li)+"/edit").Submit(`[action$="/name"]`, "name", "李思")
	firstTab.Submit("#plan").Says(".notice", "roster.imported", "New", 1, "Changed", 0, "Moved", 0)
	admin.Get(webtest.StudentPath(f.Li)+"/edit").Shows("h1", "李思")
}

func TestRosterAsksOnceWhetherABlockOfTransfersHasLeft(t *testing.T) {
	t.Parallel()
	for choice, added := range map[string]int{"take_in": 3, "leave_out": 1} {
		t.Run(choice, func(t *testing.T) {
			t.Parallel()
			f := webtest.NewFixture(t, nil)
			preview := pasteRoster(f.Administrator(), rosterHeader+"三小\t1班\t1\t赵六\n转学学生\n三小\t1班\t2\t钱七\n三小\t1班\t3\t孙八\n").
				Says("#questions", "roster.questions", "Count", 1).Says("#errors", "error.roster_list_may_have_left", "Value", "转学学生").
				Says("#passed", "roster_reason.may_have_left").Omits("roster.errors")
			preview.Submit("#plan").Is(http.StatusBadRequest).Says(".alert", "error.roster_has_questions")
			ref := preview.Find(`#errors [name="`+choice+`"]`).AttrOr("value", "")
			preview.Submit("#plan", choice, ref).Says(".alert", "error.preview_changed").Says("#chosen", "roster.chosen_block", "Value", "转学学生").
				Submit("#plan").Says(".notice", "roster.imported", "New", added)
		})
	}
}
