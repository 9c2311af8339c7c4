package main

import "testing"

func TestBrowserInvitesATeacher(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2025-12-30", "--end", "2026-01-02")
	s.daka("import", "roster", "testdata/example/roster.csv")
	b := newBrowser(t)
	b.setUpAdministrator(s)
	b.inspectBoth("school-list", s.url+"/admin/campaigns/read/schools")
	b.follow("tbody a")
	b.fill("#invitee", "teacher@example.com")
	b.click(`#invite [type="checkbox"]`)
	b.follow("#invite button")
	b.sees("#link", "/admin/link/")
	b.inspect("handover")
	b.inspectBoth("school", s.url+"/admin/campaigns/read/schools/1")
	b.inspectBoth("people", s.url+"/admin/people")
}
