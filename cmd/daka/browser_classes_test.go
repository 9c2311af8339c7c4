package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"daka/handlers/webtest"
	"daka/services/testkit/testenv"
)

func TestBrowserRecordsAClassAndPrintsItsSlips(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	roster := "school,class,student_no,name\n东湖小学,四年级1班,20260001,阿卜杜热合曼·买买提艾力\n"
	for number := 1; number <= 11; number++ {
		roster += fmt.Sprintf("东湖小学,三年级2班,%d,学生%[1]d\n", number)
	}
	for number := 1; number <= 13; number++ {
		roster += fmt.Sprintf("东湖第%d小学,1班,1,王小明\n", number)
	}
	file := filepath.Join(t.TempDir(), "roster.csv")
	testenv.Must(t, os.WriteFile(file, []byte(roster), 0o600))
	s.daka("import", "roster", file)
	b, desk := newScriptedBrowser(t), s.url+"/admin/campaigns/read"
	b.setUpAdministrator(s)

	b.inspectBoth("classes", desk+"/classes?school=1")
	b.follow("tbody a")
	const copyButton = `[data-copy="reminder"]`
	b.click(copyButton)
	testenv.Eventually(t, "the reminder is copied", func() bool { return b.text(copyButton) == webtest.Text("classes.copied") })
	b.click(`[name="student"]`)
	b.follow("#record button")
	b.sees("#class_done", "学生1")
	b.says("#class_done", "source.from_4")
	b.inspectBoth("class", evaluate[string](b, "location.href"))
	b.follow(`a[href$="/edit"]`)
	b.inspect("edit-student")

	b.open(desk + "/students?q=donghu+三2")
	b.inspect("search")
	b.follow("#found-classes .link")
	b.sees("#grid", "学生1")
	b.inspectBoth("class-days", evaluate[string](b, "location.href"))
	b.inspectBoth("which-school", desk+"/statistics?school_name=dh")
	b.follow("#matches button")
	if chosen := evaluate[string](b, `document.getElementById("statistics_school").value`); chosen != "东湖小学" {
		t.Errorf("the statistics are of %q", chosen)
	}
	b.inspect("school-picker")

	b.inspectBoth("slips", desk+"/schools/1/slips")
	if sheets := b.printedSheets("slips"); sheets != 3 {
		t.Errorf("classes of 11 and 1 print on %d sheets, want 3", sheets)
	}
}
