package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"daka/services/testenv"
)

func TestBrowserRecordsAClassAndPrintsItsSlips(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	roster := "school,class,student_no,name\n东湖小学,四年级1班,20260001,阿卜杜热合曼·买买提艾力\n"
	for number := 1; number <= 11; number++ {
		roster += fmt.Sprintf("东湖小学,三年级2班,%d,学生%[1]d\n", number)
	}
	for _, length := range []int{14, 20, 26, 40} {
		text := strings.Repeat("阿", length)
		roster += fmt.Sprintf("%[1]s%[1]s,%[1]s,%[2]s,%[1]s%.20[1]s\n", text, strings.Repeat("8", length))
	}
	file := filepath.Join(t.TempDir(), "roster.csv")
	testenv.Must(t, os.WriteFile(file, []byte(roster), 0o600))
	s.daka("import", "roster", file)
	b, desk := newScriptedBrowser(t), s.url+"/admin/campaigns/read"
	b.setUpAdministrator(s)

	b.inspectBoth("classes", desk+"/classes?school=1")
	b.follow("tbody a")
	b.click("[data-copy]")
	testenv.Eventually(t, "the reminder is copied", func() bool { return b.text("[data-copy]") == "Copied" })
	b.click(`[name="student"]`)
	b.follow("#record button")
	b.sees("#class_done", "学生1", "Recorded by a teacher")
	b.inspectBoth("class", evaluate[string](b, "location.href"))
	b.follow(`a[href$="/edit"]`)
	b.inspect("edit-student")

	b.inspectBoth("slips", desk+"/schools/1/slips")
	if sheets := b.printedSheets("slips"); sheets != 3 {
		t.Errorf("classes of 11 and 1 print on %d sheets, want 3", sheets)
	}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	testenv.Must(t, err)
	for school := 1; school <= 5; school++ {
		b.open(fmt.Sprintf("%s/schools/%d/slips", desk, school))
		const overflows = `[...document.querySelectorAll(".slip, .slip-who > *")].filter(e => e.scrollHeight > e.clientHeight + 4)`
		if cut := evaluate[[]string](b, overflows+`.map(e => e.innerText)`); len(cut) > 0 {
			t.Errorf("a slip doesn't hold %q", cut)
		}
	}
	b.printedSheets("slips-longest")
}
