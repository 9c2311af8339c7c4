package main

import (
	"strings"
	"testing"

	"daka/handlers/webtest"
)

func TestBrowserListsTheWinnersDuringAppeals(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.clock.Set("2026-01-05T12:00:00+08:00")
	s.daka("campaign", "create", "--slug", "read", "--title", "书香少年每日阅读", "--start", "2025-12-30", "--end", "2026-01-02",
		"--min-named-school", "1")
	s.daka("import", "roster", example+"roster.csv")
	s.daka("import", "checkins", example+"checkins.csv")
	first := strings.Split(strings.Split(s.daka("export", "roster"), "\n")[1], ",")
	s.await("/api/v1/campaigns/read/boards/schools/overall", `"score":60`)
	b, desk := newBrowser(t), s.url+"/admin/campaigns/read/results"

	b.setUpAdministrator(s)
	b.open(desk)
	b.fill("#appeal_until", "2026-01-07")
	b.follow("#announce button")
	b.fill("#tier_title", "一等奖", "#bound", "1")
	b.follow("#tier button")
	b.follow(`#tiers [value="lots"] ~ button`)
	b.fill("#tier_title", "坚持奖", "#measure", "days", "#bound", "2")
	b.follow("#tier button")
	b.fill("#judged_title", "最佳朗读奖")
	b.follow("#judged button")
	b.follow(`#tiers a[href$="/picks"]`)
	b.fill("#pick_student", first[0])
	b.follow("#search button")
	b.follow("#found button")
	b.sees("#picks", first[3])
	b.inspectBoth("awards-picks", evaluate[string](b, "location.href"))
	b.inspectBoth("awards-provisional", desk+"/provisional")
	b.sees("#provisional", first[3], "最佳朗读奖")
	b.inspectBoth("awards-list", s.url+"/c/read/results/awards/2")
	b.open(desk)
	b.fill("#source", "虚构指数 1 月 8 日的收盘点位", "#known_at", "2026-01-08T15:00")
	b.follow("#draw button")
	b.inspectBoth("awards-public", s.url+"/c/read/results")
	b.open(desk)
	evaluate[bool](b, `document.querySelector("#tiers details").open = true`)
	b.follow(`#tiers [value="include"] ~ button`)
	b.inspectBoth("awards-outdated", desk)
	b.says("#outdated", "error.draw_outdated")

	b.open(s.url + "/signin")
	b.fill("#code", first[4])
	b.follow("main button")
	b.inspectBoth("awards-me", s.url+"/c/read/me")
	b.sees("#prospects", "最佳朗读奖")
}

func TestBrowserClosesACampaign(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.clock.Set("2026-01-05T12:00:00+08:00")
	s.daka("campaign", "create", "--slug", "read", "--title", "书香少年每日阅读", "--start", "2025-12-30", "--end", "2026-01-02",
		"--min-named-school", "1")
	s.daka("import", "roster", example+"roster.csv")
	s.daka("import", "checkins", example+"checkins.csv")
	first := strings.Split(strings.Split(s.daka("export", "roster"), "\n")[1], ",")
	s.await("/api/v1/campaigns/read/boards/schools/overall", `"score":60`)
	b, desk := newBrowser(t), s.url+"/admin/campaigns/read/results"

	b.setUpAdministrator(s)
	b.open(s.url + "/admin/campaigns/read/front")
	b.fill("#backer_name_1", "江城晚报（虚构）")
	b.follow(`form[action$="/front"] button`)
	b.design(s.url+"/admin/campaigns/read", "坚持阅读，人均 120 分钟。")
	b.inspectBoth("certificate-design", desk+"/design")
	b.open(desk)
	b.fill("#appeal_until", "2026-01-07")
	b.follow("#announce button")
	b.fill("#tier_title", "书香少年每日阅读之星一等奖", "#bound", "1")
	b.follow("#tier button")
	b.says("#tiers", "results.tie", "Tied", 2, "Score", webtest.Text("me.credits", "Count", 40), "Count", 1)
	b.follow(`#tiers [value="lots"] ~ button`)
	b.fill("#tier_title", "二等奖", "#bound", "3")
	b.follow("#tier button")
	b.fill("#tier_title", "优秀组织奖", "#tier_board", "schools", "#bound", "1")
	b.follow("#tier button")
	b.inspectBoth("results-provisional-desk", desk)
	b.fill("#source", "虚构指数 1 月 8 日的收盘点位", "#known_at", "2026-01-08T15:00")
	b.follow("#draw button")
	s.clock.Set("2026-01-08T16:00:00+08:00")
	b.fill("#seed", "3412.07")
	b.follow("#seed-form button")
	b.follow("#confirm button")
	b.says("main", "done.results_final")
	b.inspectBoth("results-final-desk", desk)
	b.follow("#certificates button")
	b.sees("main", "优秀组织奖", first[3])
	b.inspectBoth("certificate-organisers", desk+"/certificates?school=1&for=organisers")
	b.says("main", "certificate.school-organiser")
	b.says("main", "certificate.class-organiser")
	if sheets := b.printedSheets("certificate-organisers"); sheets != 2 {
		t.Errorf("two organisers' certificates print on %d sheets", sheets)
	}
	b.inspectBoth("staff-name", s.url+"/admin/account")
	b.inspectBoth("results", s.url+"/c/read/results")

	b.open(s.url + "/signin")
	b.fill("#code", first[4])
	b.follow("main button")
	b.inspectBoth("results-me", s.url+"/c/read/me")
	b.inspectBoth("certificate", evaluate[string](b, `document.querySelector("#result .button").href`))
	b.sees(".certificate", first[3], "等奖", "江城晚报")
	keepsake := evaluate[string](b, `document.getElementById("keepsake").href`)
	if sheets := b.printedSheets("certificate"); sheets != 1 {
		t.Errorf("a certificate prints on %d sheets", sheets)
	}
	b.inspectBoth("certificate-check", evaluate[string](b, `document.querySelector(".certificate-code").href`))
	b.sees("main", "东湖小学")
	b.says("main", "certificate.genuine")
	b.says("main", "certificate.winner_record", "Rank", 1, "Score", webtest.Text("me.credits", "Count", 40))
	if strings.Contains(b.text("main"), first[3]) {
		t.Error("the verification page shows the whole name")
	}
	b.inspectBoth("certificate-keepsake", keepsake)

	b.inspectBoth("results-purge", desk)
	b.fill("#purge", "read")
	b.follow("#purge-form button")
	b.reloadUntilSays("main", "closing.purged")
	b.says("#copies", "backups.expire")
	b.inspectBoth("status-backups", s.url+"/admin/status")
	b.open(s.url + "/c/read")
	b.sees("main", "东湖小学 60")
	b.open(s.url + "/c/read/boards/students/overall")
	b.says("main", "board.purged")
	s.daka("verify")
}
