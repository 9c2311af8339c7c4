package main

import (
	"strings"
	"testing"
)

func TestBrowserTakesSiblingsFromSlipsToDeletion(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-06", "--end", "2026-12-20")
	s.daka("import", "roster", "testdata/example/roster.csv")
	roster := strings.Split(s.daka("export", "roster"), "\n")
	s.await("/c/read", "每日阅读")
	b := newBrowser(t)
	b.setUpAdministrator(s)
	b.follow(`a[href$="/settings"]`)
	b.follow(`a[href$="/settings/credits"]`)
	b.fill("#make_ups", "2")
	b.follow("main button")
	b.follow(confirmSettings)

	for _, row := range roster[1:3] {
		b.open(s.url + "/s/" + strings.Split(row, ",")[4])
		b.sees("h1", strings.Split(row, ",")[3])
		if row == roster[1] {
			b.inspectBoth("scan", s.url+"/signin/confirm")
		}
		b.follow("main button")
		b.consent()
	}
	b.follow(".siblings a")
	b.follow(".stamp-button")
	b.follow("#make-up")
	b.agree("#make-ups")
	b.follow("#tabs a")
	b.sees("h1", "陈晓彤")
	b.says(".today", "me.in_a_row", "Count", 2)
	b.says(".siblings", "siblings.checked")
	b.says(".siblings", "siblings.pending")
	for name, path := range map[string]string{"siblings": "", "guardian": "/data", "code": "/code", "delete": "/delete"} {
		b.inspectBoth(name, s.url+"/c/read/me"+path+"?student=1")
	}
	b.open(s.url + "/c/read/me/delete?student=1")
	b.click("#erase_child")
	b.follow("main button")
	b.says("h1", "guardian.deleted")
}

func TestBrowserJoinsByALinkAndIsRemoved(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-06", "--end", "2026-12-20")
	s.daka("import", "roster", "testdata/example/roster.csv")
	b, desk := newBrowser(t), s.url+"/admin/campaigns/read"
	b.setUpAdministrator(s)
	b.open(desk + "/settings/divisions")
	b.click(`[name="joining"]:not(:checked)`)
	b.follow("main button")
	b.follow(confirmSettings)
	b.inspectBoth("merge", desk+"/schools/1/merge?into=2")
	b.inspectBoth("new-student", desk+"/schools/1/new-student")
	b.open(desk + "/schools/1")
	if buttons := evaluate[int](b, `document.querySelectorAll("[data-copy]:not([hidden])").length`); buttons > 0 {
		t.Error("a script ran, though the browser should load none")
	}

	b.inspectBoth("join", b.text("#join-link"))
	b.click("main summary")
	b.fill("#child_name", "林小满", "#child_other_class", "三年级2班")
	b.follow("main button")
	b.sees("main", "林小满")

	b.inspectBoth("joined", desk+"/joined")
	b.follow("#joined .button")
	b.inspectBoth("joined-remove", evaluate[string](b, "location.href"))
	b.follow("main button")
	if roster := s.daka("export", "roster"); strings.Contains(roster, "林小满") {
		t.Errorf("the roster still has her: %s", roster)
	}
}
