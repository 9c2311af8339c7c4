package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"daka/services/testkit/testenv"
)

func TestBrowserGoesFromASpreadsheetToAnAuditedCorrection(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir(), "--redis", testenv.RedisURL(t)})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-08", "--end", "2026-12-31")
	file, err := filepath.Abs("../../services/school/rosters/testdata/office-form.xlsx")
	testenv.Must(t, err)
	desk := s.url + "/admin/campaigns/read"
	b := newBrowser(t)
	b.setUpAdministrator(s)

	b.open(desk + "/roster")
	b.do("choosing the file", chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.follow("#preview")
	b.sees("#new", "陈晓彤", "阿依古丽·买买提")
	b.follow("#apply")
	b.says(".notice", "roster.imported", "New", 6)

	b.open(desk + "/classes?school=1")
	b.follow(`a[href*="/slips"]`)
	codes := strings.Fields(b.text(".slip-code"))
	if len(codes) < 2 {
		t.Fatalf("the slips show the codes %v", codes)
	}

	for _, code := range codes[:2] {
		b.open(s.url + "/s/" + code)
		if address := evaluate[string](b, "location.href"); strings.Contains(address, code[:5]) {
			t.Errorf("the code stays in the address bar: %s", address)
		}
		b.follow("main button")
		b.consent()
	}
	b.follow(".stamp-button")
	b.sees("h1", "李昊")
	b.says(".today", "me.first_arrival")
	b.follow(".siblings a")
	b.follow(".stamp-button")
	b.sees("h1", "陈晓彤")
	b.says(".today", "me.arrival", "Nth", "2nd")

	b.open(desk + "/students?q=陈晓彤")
	b.follow("#found a")
	b.follow("#day-2026-12-09 a")
	b.fill("#grant_reason", "The guardian showed a screenshot")
	b.follow("#grant button")
	b.open(s.url + "/admin/audit")
	b.sees("#log", "editor@example.com", "2026-12-09 +10", "The guardian showed a screenshot")
	s.await("/api/v1/campaigns/read/boards/students/overall", `"name":"陈*彤","school":"东湖小学","score":20`)
}
