package main

import (
	"strings"
	"testing"
)

func TestBrowserExplainsAHeldClaimAndAHeldGoal(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	s.daka("import", "roster", newInstallation(t).file("学校,班级,学号,姓名\n青禾小学,三年级1班,1,林小满\n"))
	s.daka("reward", "add", "--title", "书签一套", "--cost", "8", "--stock", "40")
	b, desk := newBrowser(t), s.url+"/admin/campaigns/read"
	b.setUpAdministrator(s)
	b.signInWith(s, strings.Split(s.daka("export", "roster"), "\n")[1])
	b.consent()
	b.follow(".stamp-button")
	b.open(s.url + "/c/read/rewards")
	b.agree("#reward-1")

	b.open(desk + "/students/1")
	b.fill("#adjust_credits", "-5", "#adjust_reason", "记错了")
	b.follow("#adjust button")
	b.says("main", "warning.claim_unpaid", "Name", "林小满")
	b.inspectBoth("held-claims", desk+"/claims?status=on_hold")
	b.says("#claims", "error.claim_unpaid", "Count", 3)
	b.inspectBoth("held-reward", s.url+"/c/read/rewards")

	b.open(desk + "/settings/publishing")
	b.click(`[name="publishing"][value="daily"]`)
	b.follow(`form[action*="/settings"] button`)
	b.follow(`form[action*="/settings"] button:not([name])`) // confirms the preview
	b.says(".notice", "done.saved")
	b.inspectBoth("held-goal", desk+"/schools/1/class-goal?class=三年级1班")
	b.says("main", "goal_held.daily")
}

func TestBrowserShowsLogosOnWhiteInADarkEmbed(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	s.daka("campaign", "create", "--slug", "read", "--title", "每日阅读", "--start", "2026-12-01", "--end", "2026-12-31")
	b := newScriptedBrowser(t)
	b.setUpAdministrator(s)
	b.addBackers(s.url+"/admin/campaigns/read", "青禾晚报")
	b.inspectBoth("dark-logos", s.url+"/embed/read/goal?theme=dark")
	ground := evaluate[string](b, `getComputedStyle(document.querySelector(".backers img")).backgroundColor`)
	if ground != "rgb(255, 255, 255)" {
		t.Errorf("a logo stands on %s", ground)
	}
}
