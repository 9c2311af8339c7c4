package main

import (
	"fmt"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/platform/paths"
	"daka/services/testkit/testenv"
)

func TestBrowserShowsAPlainCampaignToEachAudience(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-07", "--end", "2026-12-31", "--kind", "daily")
	roster, history := rosterHeader, checkinsHeader
	for i, school := range []string{"东湖小学", "北山小学", "青禾实验学校", "南门小学"} {
		roster += webtest.RosterRows(school+",一年级1班", 1, 10) + webtest.RosterRows(school+",一年级2班", 11, 10+5*i)
		for number := range 12 + i {
			for day := 7; day <= 9; day++ {
				history += fmt.Sprintf("%s,%d,2026-12-%02d 08:00,10\n", school, number+1, day)
			}
		}
	}
	files := newInstallation(t)
	s.daka("import", "roster", files.file(roster))
	s.daka("import", "checkins", files.file(history))
	s.await("/c/read", `class="tie`)
	b := newBrowser(t)
	b.inspectBoth("front-tied", s.url+"/c/read")
	b.sees(`[data-board="participation"]`, "东湖小学")

	b.setUpAdministrator(s)
	choose := func(audience string, boards ...string) {
		b.open(s.url + paths.Staff("read").SettingsPage("boards"))
		for _, board := range boards {
			b.click(fmt.Sprintf(`[name="%s_boards"][value="%s"]`, board, audience))
		}
		b.follow("main button")
		b.follow(confirmSettings)
		b.says(".notice", "done.saved")
	}
	b.open(s.url + "/signin")
	b.fill("#code", strings.Split(strings.Split(s.daka("export", "roster"), "\n")[1], ",")[4])
	b.follow("main button")
	b.consent()
	choose("school", "class", "school", "per_student", "participation", "district")
	reader := newScriptedBrowser(t)
	reader.open(s.url + "/embed/read/students/overall")
	reader.sees(".board", "东湖小学")
	choose("off", "student")
	evaluate[bool](reader, `document.dispatchEvent(new Event("visibilitychange"))`) // which polls at once
	testenv.Eventually(t, "the open embed drops its rows", func() bool { return !strings.Contains(reader.text("body"), "东湖小学") })
	b.inspectBoth("front-without-boards", s.url+"/c/read")
	b.says("#trend", "bulletin.trend")
	b.inspectBoth("ranks-of-groups", s.url+paths.Campaign("read").Ranks())
	b.follow(`#boards a[href*="/participation/"]`)
	b.says("#own", "board.own")
	b.inspectBoth("own-row", s.url+"/c/read/boards/participation/overall")
	b.inspectBoth("school-standing", s.url+"/admin/campaigns/read/schools/1/class-board")
	b.inspectBoth("builder-without-boards", s.url+"/admin/campaigns/read/embed")
	b.inspectBoth("rules-without-boards", s.url+"/c/read/rules")
}
