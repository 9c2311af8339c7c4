package main

import (
	"testing"
)

func TestBrowserCreatesAndRevokesAPartnerKey(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2025-12-30", "--end", "2026-01-02")
	b := newBrowser(t)

	b.setUpAdministrator(s)
	b.open(s.url + "/admin/campaigns/read/keys")
	b.fill("#partner_name", "阅读小程序")
	b.follow(`form[action$="/keys"] button`)
	b.sees("#new-key", "daka_")
	b.follow("#partners button")
	b.sees("#new-key", "daka_")
	b.click("main summary")
	b.inspect("partner-key-new")
	b.follow(`form[action$="/revoke"] button`)
	b.says(".notice", "done.partner_key_revoked")
	b.inspectBoth("partner-keys", s.url+"/admin/campaigns/read/keys")
}
