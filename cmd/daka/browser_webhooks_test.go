package main

import (
	"testing"
)

func TestBrowserRegistersAndTestsAWebhook(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--webhook-networks", "127.0.0.1/32")
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2025-12-30", "--end", "2026-01-02")
	list := s.url + "/admin/campaigns/read/webhooks"
	b := newBrowser(t)

	b.setUpAdministrator(s)
	b.open(list)
	b.fill("#webhook_url", anotherSite(t, "")+"/daka")
	b.click(`[name="claim.created"]`)
	b.click(`[name="results.final"]`)
	b.follow(`form[action$="/webhooks"] button`)
	b.sees("#webhook-secret", "whsec_")
	b.inspect("webhook-added")
	b.follow(`form[action$="/ping"] button`)
	b.reloadUntilSays("#deliveries", "webhook_state.delivered")
	b.open(list + "/1?lang=zh-CN")
	b.click("#deliveries summary")
	b.inspect("webhook-deliveries")
	b.inspectBoth("webhooks", list)
}
