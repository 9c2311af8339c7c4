package main

import (
	"testing"
)

func TestBrowserSettlesADispute(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2025-12-30", "--end", "2026-01-02")
	s.daka("import", "roster", "testdata/example/roster.csv")
	s.daka("import", "checkins", "testdata/example/checkins.csv")
	b := newBrowser(t)
	b.setUpAdministrator(s)

	b.inspectBoth("student-search", s.url+"/admin/campaigns/read/students")
	b.open(s.url + "/admin/campaigns/read/students?lang=en")
	b.fill("#student_search", "东湖 002")
	b.follow("#search button")
	b.follow("#found a")
	b.says("#why", "record.why_reset", "Date", "31 Dec")
	record := evaluate[string](b, "location.href")
	b.follow("#day-2025-12-31 a")
	b.fill("#grant_reason", "家长提供了截图")
	b.follow("#grant button")
	b.sees(".figures", "80")
	b.follow(`#day-2025-12-31 a[href$="#void"]`)
	b.fill("#void_reason", "截图有误")
	b.follow("#void button")
	b.inspectBoth("student-record", record)
	b.follow(`#day-2025-12-31 a[href$="#restore"]`)
	b.fill("#restore_reason", "已核实")
	b.follow("#restore button")
	b.sees(".figures", "80")
	b.inspectBoth("audit", s.url+"/admin/audit")
	b.sees("#log", "2025-12-31 +10", "家长提供了截图")
}
