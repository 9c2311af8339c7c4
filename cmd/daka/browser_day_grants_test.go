package main

import (
	"strings"
	"testing"
)

func TestBrowserGrantsADay(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("seed", "--campaign", "read", "--students", "60", "--schools", "3", "--days", "4")
	b := newBrowser(t)
	b.setUpAdministrator(s)
	address := s.url + "/admin/campaigns/read/granted-days"

	b.open(address + "?lang=en")
	evaluate[string](b, `day_grant_day.value = day_grant_day.max`)
	b.fill("#day_grant_reason", "受台风影响，全市中小学停课一天")
	b.follow("#grant-day button")
	b.says("#effect", "day_grants.receivers", "Count", 60)
	b.inspect("grant-preview")
	b.follow("#confirm-day button:last-of-type")
	b.inspectBoth("granted-days", address)
	b.inspectBoth("grant-reversal", address+"/1/reverse")
	b.inspectBoth("granted-statistics", s.url+"/admin/campaigns/read/statistics")

	b.signInWith(s, strings.Split(s.daka("export", "roster"), "\n")[1])
	b.inspectBoth("granted-today", s.url+"/c/read/me")
	b.sees("#granted", "受台风影响")
	b.inspectBoth("granted-progress", s.url+"/c/read/me/progress")
}
