package site_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/activity/rewards"
)

func TestAPlainClaimDebitsOnceWhenRepeated(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	zhang := f.CheckedIn(f.Zhang)
	zhang.Get(webtest.MePath).Hides("/rewards")
	zhang.Get(webtest.RewardsPath).Shows("#rewards", "no rewards just now")
	webtest.OfferReward(f.App, f.Campaign, rewards.Form{"per_student": "2"})

	zhang.Staying().Send(http.MethodPost, webtest.ClaimPath, "", nil).Is(http.StatusSeeOther)
	zhang.Post(webtest.ClaimPath).Is(http.StatusOK).Shows("main", "sent before", "4 of 5 left").
		Shows("#balance", "Balance 6 Earned 10 Spent 4")
	zhang.Get(webtest.MePath).Shows("#rewards", "Your balance: 6", "1 reward to pick up")

	page, otherTab := zhang.Get(webtest.RewardsPath), zhang.Get(webtest.RewardsPath)
	page.Submit(webtest.ClaimForm).Shows(".notice", "pick-up code")
	page.Submit(webtest.ClaimForm).Shows("main", "It's yours", "Balance 2", "3 of 5 left", "which is the limit")
	otherTab.Submit(webtest.ClaimForm).Shows("main", "sent before", "Balance 2")
}

func TestARefusedClaimSaysWhy(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.OfferReward(f.App, f.Campaign, rewards.Form{"stock": "1"})
	zhang, li := f.CheckedIn(f.Zhang), f.CheckedIn(f.Li)
	stale := li.Get(webtest.RewardsPath)
	zhang.Post(webtest.ClaimPath)
	stale.Submit(webtest.ClaimForm).Is(http.StatusConflict).Shows(".alert", "None are left").Shows("#balance", "Balance 10")

	f.Visitor().Post(webtest.ClaimPath).IsAt("/signin")
	f.Student(f.Wang).Post(webtest.ClaimPath).IsAt("/c/read/consent")
	for _, id := range []string{"2", "0", "x", "99999999999"} {
		li.Post(webtest.RewardsPath + "/" + id + "/claim").Is(http.StatusNotFound)
	}
}
