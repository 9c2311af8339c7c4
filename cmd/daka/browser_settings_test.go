package main

import (
	"testing"

	"daka/services/core/campaigns"
	"daka/services/platform/paths"
)

func TestBrowserFindsTheSettingsPagesAccessible(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31",
		"--kind", "reading", "--divisions", "低年级=1-3,高年级=4-6", "--excused", "2026-12-24~2026-12-26,2026-12-30")
	b := newBrowser(t)
	b.setUpAdministrator(s)
	for _, page := range campaigns.Pages() {
		b.inspectBoth("settings-"+page.Name, s.url+paths.Staff("read").SettingsPage(page.Name))
	}
}
