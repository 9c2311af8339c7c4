package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"daka/services/testkit/testenv"
)

func TestBrowserClaimsAndHandsOverAReward(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	s.daka("import", "roster", "testdata/example/roster.csv")
	s.daka("reward", "add", "--title", "科技馆门票", "--cost", "200", "--stock", "40", "--min-days", "14")
	code := strings.Split(strings.Split(s.daka("export", "roster"), "\n")[1], ",")[4]
	b := newBrowser(t)

	b.setUpAdministrator(s)
	b.open(s.url + "/admin/campaigns/read/rewards")
	b.fill("#reward_title", "书签一套", "#reward_stock", "100", "#reward_cost", "4", "#reward_per_student", "2")
	picture, err := filepath.Abs("../../docs/screenshot.png")
	testenv.Must(t, err)
	b.do("choosing a picture", chromedp.SetUploadFiles(chromedp.CSS("#reward_picture"), []string{picture}))
	b.follow("#reward button")
	b.inspectBoth("rewards-staff", s.url+"/admin/campaigns/read/rewards")
	b.inspectBoth("reward-form", s.url+"/admin/campaigns/read/rewards/2")

	b.open(s.url + "/signin")
	b.fill("#code", code)
	b.follow("main button")
	b.consent()
	b.follow(".stamp-button")
	b.follow(`#tabs a[href*="/progress"]`)
	b.inspect("rewards-me")
	b.follow("#rewards a")
	b.click("#reward-2 summary")
	b.inspect("rewards-asking")
	b.follow("#reward-2 button")
	b.says("#reward-2", "reward.left", "Left", 99, "Stock", 100)
	pickUp := b.text("#claims code")
	b.inspectBoth("rewards", s.url+"/c/read/rewards")

	b.open(s.url + "/admin/campaigns/read/claims")
	b.fill("#claim_search", pickUp)
	b.follow("#search button")
	b.inspect("rewards-claims")
	b.agree("#claims")
	b.sees("#claims", "书签一套")
	b.says("#claims", "claim_status.handed_over")
	b.open(s.url + "/c/read/rewards")
	b.says("#claims", "claim_status.handed_over")
	if claims := s.daka("export", "claims"); !strings.Contains(claims, "\n书签一套,东湖小学,") || !strings.HasSuffix(claims, ",handed_over\n") {
		t.Errorf("got %q", claims)
	}
}
