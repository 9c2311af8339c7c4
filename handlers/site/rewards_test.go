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
	zhang.Get(webtest.RewardsPath).Says("#rewards", "reward.none_on_offer")
	webtest.OfferReward(f.App, f.Campaign, rewards.Form{"per_student": "2"})

	zhang.Staying().Send(http.MethodPost, webtest.ClaimPath, "", nil).Is(http.StatusSeeOther)
	zhang.Post(webtest.ClaimPath).Is(http.StatusOK).Says("main", "claim.repeated").Says("main", "reward.left", "Left", "4", "Stock", "5").
		Shows("#balance", webtest.Text("reward.balance")+" 6 "+webtest.Text("reward.earned")+" 10 "+webtest.Text("reward.spent")+" 4")
	zhang.Get(webtest.ProgressPath).Says("#rewards", "reward.your_balance", "Balance", "6").Says("#rewards", "claim.waiting", "Count", 1)

	page, otherTab := zhang.Get(webtest.RewardsPath), zhang.Get(webtest.RewardsPath)
	page.Submit(webtest.ClaimForm).Says(".notice", "claim.made")
	page.Submit(webtest.ClaimForm).Shows("main", webtest.Text("reward.balance")+" 2").Says("main", "claim.made").
		Says("main", "reward.left", "Left", "3", "Stock", "5").Says("main", "error.reward_limit")
	otherTab.Submit(webtest.ClaimForm).Shows("main", webtest.Text("reward.balance")+" 2").Says("main", "claim.repeated")
}

func TestARefusedClaimSaysWhy(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.OfferReward(f.App, f.Campaign, rewards.Form{"stock": "1"})
	zhang, li := f.CheckedIn(f.Zhang), f.CheckedIn(f.Li)
	stale := li.Get(webtest.RewardsPath)
	zhang.Post(webtest.ClaimPath)
	stale.Submit(webtest.ClaimForm).Is(http.StatusConflict).Says(".alert", "error.reward_gone").
		Shows("#balance", webtest.Text("reward.balance")+" 10")

	f.Visitor().Post(webtest.ClaimPath).IsAt("/signin")
	f.Student(f.Wang).Post(webtest.ClaimPath).IsAt("/c/read/consent")
	for _, id := range []string{"2", "0", "x", "99999999999"} {
		li.Post(webtest.RewardsPath + "/" + id + "/claim").Is(http.StatusNotFound)
	}
}
