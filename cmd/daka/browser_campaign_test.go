package main

import (
	"fmt"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/testkit/testenv"
)

func TestBrowserRunsACampaignFromSetUpToEmbed(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir(), "--redis", testenv.RedisURL(t)})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2025-12-30", "--end", "2026-01-02")
	s.daka("import", "roster", "testdata/example/roster.csv")
	s.daka("import", "checkins", "testdata/example/checkins.csv")
	code := strings.Split(strings.Split(s.daka("export", "roster"), "\n")[1], ",")[4]
	s.await("/c/read", "每日阅读")
	b := newBrowser(t)

	b.setUpAdministrator(s)
	b.follow(`a[href$="/settings"]`)
	b.fill("#start", "2026-12-10", "#end", "2026-12-01")
	b.follow("main button")
	b.says("#end-error", "error.end_before_start")
	b.inspect("settings-refused")
	b.fill("#end", "2026-12-31")
	b.follow("main button")
	b.says("#effect", "settings.effect", "Count", 4)
	b.inspect("settings-confirm")
	b.follow(confirmSettings)
	b.says(".notice", "done.saved")

	b.open(s.url + "/signin")
	b.fill("#code", strings.ToLower(strings.ReplaceAll(code, "-", " ")))
	b.follow("main button")
	b.inspectBoth("consent", s.url+"/c/read/consent")
	b.consent()
	b.follow(".stamp-button")
	b.sees("h1", "陈晓彤")
	b.says(".today", "me.earned", "Count", 10)
	b.says(".today", "me.in_a_row", "Count", 1)
	b.says(".today", "me.first_arrival")
	b.follow(`#tabs a[href*="/ranks"]`)
	b.reloadUntilSays("#ranks", "me.school", "School", "东湖小学", "Rank", 1, "Count", 1)
	b.sees(`#ranks [data-span="day"]`, "1 "+webtest.Text("me.credits", "Count", 10))
	b.follow(`.sections a[href*="/boards/"]`)
	b.sees("#own", "陈晓彤 "+webtest.Text("board.own", "Rank", 1, "Score", webtest.Text("me.credits", "Count", 10)))

	b.open(anotherSite(t, fmt.Sprintf(
		`<iframe id="board" src="%[1]s/embed/read/students/overall"></iframe><iframe id="desk" src="%[1]s/admin"></iframe>`, s.url)))
	if embed := b.frameText("#board"); !strings.Contains(embed, "陈*彤") || strings.Contains(embed, "陈晓彤") {
		t.Errorf("the embed shows %q", embed)
	}
	if desk := b.frameText("#desk"); strings.Contains(desk, webtest.Text("staff.name")) {
		t.Errorf("another site could frame the staff pages: %q", desk)
	}
}

func TestBrowserFindsTheDemoPagesAccessible(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	b := newBrowser(t)
	for name, path := range map[string]string{
		"front": "/", "signin": "/signin", "rules": "/c/demo/rules", "not-found": "/c/demo/boards/students/2020-01",
		"schools": "/c/demo/boards/schools/week", "embed": "/embed/demo/schools/overall", "staff-signin": "/admin/signin",
		"school-page": "/c/demo/schools/1", "per-student": "/c/demo/boards/per-student/week?district=东湖区", "privacy": "/privacy",
		"classes": "/c/demo/boards/classes/overall?division=低年级", "participation": "/c/demo/boards/participation/month",
		"districts": "/c/demo/boards/districts/day", "tie": "/embed/demo/students/day?rows=5&tabs=1&theme=dark",
	} {
		b.inspectBoth(name, s.url+path)
	}
	b.inspectBoth("setup", s.setupLink())

	b.open(s.url + "/signin")
	b.fill("#code", s.printed(`with the code (\S+)`))
	b.follow("main button")
	b.inspectBoth("me", s.url+"/c/demo/me")
	b.follow(".stamp-button")
	b.inspectBoth("me-stamped", s.url+"/c/demo/me")
	b.inspectBoth("me-ranks", s.url+"/c/demo/me/ranks")
	b.inspectBoth("me-progress", s.url+"/c/demo/me/progress")
	b.inspectBoth("students", s.url+"/c/demo/boards/students/day")

	b.setUpAdministrator(s)
	for name, path := range map[string]string{
		"desk": "", "status": "/status", "new-campaign": "/new-campaign", "today": "/campaigns/demo",
		"bulletins": "/campaigns/demo/bulletins", "advanced": "/campaigns/demo/keys",
		"site": "/site", "enrolment": "/campaigns/demo/enrolment", "class-board": "/campaigns/demo/schools/1/class-board",
		"district-form": "/campaigns/demo/schools?q=青禾",
	} {
		b.inspectBoth(name, s.url+"/admin"+path)
	}
}
