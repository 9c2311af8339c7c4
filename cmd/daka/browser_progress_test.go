package main

import (
	"encoding/base64"
	"fmt"
	"image/color"
	"image/png"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/testkit/testenv"
)

// bytesLoaded adds up what the open page and all that it loaded took on the wire, without uploaded pictures.
const bytesLoaded = `[...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
	.filter(entry => !entry.name.includes("/pictures/")).reduce((sum, entry) => sum + entry.encodedBodySize, 0)`

func TestBrowserFollowsAKeenChildAndOneWhoMissedAWeek(t *testing.T) {
	t.Parallel()
	s, files := startServer(t, []string{"--data", t.TempDir()}), newInstallation(t)
	s.daka("campaign", "create", "--kind", "daily", "--slug", "read", "--title", "冬日打卡", "--start", "2026-12-10", "--end", "2027-01-08")
	roster := rosterHeader + "东湖小学,三年级1班,1,林小满\n东湖小学,三年级1班,2,苏念\n"
	for number := 3; number <= 12; number++ {
		roster += fmt.Sprintf("东湖小学,三年级1班,%d,学生%[1]d\n", number)
	}
	s.daka("import", "roster", files.file(roster))
	b := newBrowser(t)
	for _, row := range strings.Split(s.daka("export", "roster"), "\n")[1:3] {
		b.open(s.url + "/s/" + strings.Split(row, ",")[4])
		b.follow("main button")
		b.consent()
	}
	first, history := s.clock.Now(), checkinsHeader
	date := func(day int) string { return first.AddDate(0, 0, day-1).Format(time.DateOnly) }
	next := func(motif string) string { return webtest.Text("album.next", "Name", webtest.Text("motif."+motif)) }
	fresh := func(motif string) string { return webtest.Text("album.fresh", "Name", webtest.Text("motif."+motif)) }
	progress := s.url + "/c/read/me/progress?student="
	visit := func(name, student string, day int, before, after string) {
		t.Helper()
		address := s.url + "/c/read/me?student=" + student
		b.open(progress + student)
		b.reloadUntilSays("#goals", "goals.class")
		b.inspectBoth(fmt.Sprintf("day-%d-%s", day, name), address)
		b.sees("#next", before)
		b.follow(".stamp-button")
		b.sees("#next", after)
		b.inspect(fmt.Sprintf("day-%d-%s-stamped", day, name))
	}
	passTo := func(from, day int) {
		s.clock.Set(date(day) + "T19:30:00+08:00")
		for ; from < day; from++ {
			for number := 1; number <= 12; number++ {
				if number != 2 || from < 5 || from > 11 {
					history += fmt.Sprintf("东湖小学,%d,%s,10\n", number, date(from))
				}
			}
		}
		s.daka("import", "checkins", files.file(history))
	}

	visit("keen", "1", 1, webtest.Text("badge_lacks.days", "Count", 1), fresh("sprout"))
	passTo(1, 12)
	visit("keen", "1", 12, next("blossom"), fresh("blossom"))
	visit("returning", "2", 12, webtest.Text("badge_lacks.returns"), fresh("swallow"))
	passTo(13, 30)
	b.open(progress + "2")
	b.reloadUntilSays("#goals", "goal_words.checkins_reached")
	visit("keen", "1", 30, next("sun"), fresh("sun"))
	b.open(progress + "1")
	b.says("#tree", "album.tree", "Count", 30)
	b.says("#tree", "album.count", "Count", 12)
	b.inspectBoth("day-30-returning", progress+"2")
	b.says("#tree", "album.tree", "Count", 22)
	b.says("#tree", "album.count", "Count", 10)
	b.inspectBoth("album", s.url+"/c/read/me/badges?student=2")
	b.inspectBoth("all-days", s.url+"/c/read/me/days?student=2")
}

func TestBrowserShowsTheDemosFaceTasksAndKeepsake(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	b, me := newScriptedBrowser(t), s.url+"/c/demo/me"
	b.open(s.url + "/signin")
	b.fill("#code", s.printed(`with the code (\S+)`))
	b.follow("main button")
	if size := evaluate[int](b, bytesLoaded); size < 10_000 || size > 60_000 {
		t.Errorf("the child's page takes %d bytes", size)
	}
	b.fill("#book", "《城南旧事》", "#minutes", "25")
	b.follow(".stamp-button")
	b.says("#reading", "reading.noted", "Title", "“城南旧事”", "Count", 25)
	for name, address := range map[string]string{
		"shelf": me + "/books", "mistakes": me + "/mistakes", "mistake-checked": me + "/mistakes?answer_1=A", "demo-album": me + "/badges",
		"demo-task": s.url + "/c/demo/task", "demo-task-past": s.url + "/c/demo/task?day=2026-12-09", "goal": s.url + "/embed/demo/goal",
	} {
		b.inspectBoth(name, address)
	}
	for _, language := range []string{"zh-CN", "en"} {
		b.open(me + "/keepsake?name=on&lang=" + language)
		testenv.Eventually(t, "the keepsake is drawn", func() bool { return b.text("#saving:not([hidden])") != "" })
		b.inspect("keepsake")
	}
	encoded, isPNG := strings.CutPrefix(evaluate[string](b, `document.getElementById("keepsake").src`), "data:image/png;base64,")
	card, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if !isPNG || err != nil || card.Bounds().Dx() != 1080 || card.At(5, 5) != (color.NRGBA{0xc2, 0x30, 0x1f, 0xff}) {
		t.Errorf("the keepsake is no PNG in the campaign's colour: %v", err)
	}

	b.setUpAdministrator(s)
	const task = "/demo/tasks/2026-12-09"
	for name, path := range map[string]string{
		"badge-settings": "/demo/badges", "face": "/demo/front", "classroom": "/demo/schools/1/class-goal?class=一年级1班",
		"pool": task + "?division=低年级", "shares": task + "/answers?division=低年级", "task-preview": task + "/preview?division=高年级",
		"demo-tasks": "/demo/tasks", "demo-slips": "/demo/schools/1/slips?class=一年级1班&student=1",
	} {
		b.inspectBoth(name, s.url+"/admin/campaigns"+path)
	}
	b.open(s.url + "/admin/campaigns" + task + "?division=低年级")
	b.click("#task_struck_1")
	b.follow("#task .actions button")
	b.inspect("remarking")
	b.follow("#remark")
	b.says(".notice", "done.task_saved")
}
