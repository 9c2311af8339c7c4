//go:build unix

package main

import "testing"

func TestBrowserShowsADraftAndArchivesAndDeletes(t *testing.T) {
	t.Parallel()
	s, b := startServer(t, []string{"--data", t.TempDir()}), newBrowser(t)
	s.daka("campaign", "create", "--slug", "old", "--title", "秋季安全问答", "--start", "2026-10-01", "--end", "2026-10-14")
	s.daka("campaign", "create", "--slug", "read", "--title", "书香少年每日阅读", "--start", "2026-12-20", "--end", "2026-12-31", "--draft")
	s.daka("import", "roster", "--campaign", "read", newInstallation(t).file("school,class,student_no,name\n东湖小学,向日葵班,1,林小满\n"))
	b.setUpAdministrator(s)
	desk := s.url + "/admin/campaigns"
	b.inspectBoth("draft-today", desk+"/read")
	b.inspectBoth("draft-publish", desk+"/read/publish")
	b.inspectBoth("draft-front", s.url+"/c/read")

	b.open(desk + "/read/schools/1/slips")
	b.open(s.url + "/s/" + b.text(".slip-code")[:17])
	b.inspectBoth("draft-scan", s.url+"/signin/confirm")
	b.follow("main button")
	b.says("#opens-later", "opening.on")
	b.inspectBoth("draft-opens-later", s.url+"/me")

	b.open(desk + "/old/publish")
	b.follow("#archive button")
	b.inspectBoth("archived", desk+"/old/publish")
	b.inspectBoth("campaigns-archived", desk)
	b.open(desk + "/read/publish")
	b.fill(`[name="delete_slug"]`, "read")
	b.follow("#delete button")
	b.says(".notice", "done.campaign_deleted")
}
