package staff_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/activity/rewards"
	"daka/services/domain/model"
)

func TestASchoolFindsAClaimByItsCodeAndSettlesIt(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.OfferReward(f.App, f.Campaign, nil)
	zhang, li := f.CheckedIn(f.Zhang), f.CheckedIn(f.Li)
	code := zhang.Post(webtest.ClaimPath).Text("#claims code")
	li.Post(webtest.ClaimPath)
	f.CheckedIn(f.Wang).Post(webtest.ClaimPath)
	teacher, stranger := f.Staff("a@example.com", f.Zhang.SchoolID, f.Zhang.Class), f.Staff("b@example.com", f.Wang.SchoolID)

	stranger.Get(webtest.AdminClaimsPath+"?q="+code).Says(".empty", "claim.none_found").Hides(f.Zhang.Name)
	stranger.Post(webtest.AdminClaimsPath + "/1/hand-over").Is(http.StatusForbidden)
	stranger.Post(webtest.AdminClaimsPath + "/1/cancel").Is(http.StatusForbidden)

	found := teacher.Get(webtest.AdminClaimsPath+"?status=cancelled&q="+strings.ToLower(code)).Shows("#claims", f.Zhang.Name).Hides(f.Li.Name)
	found.Submit(`form[action*="/hand-over"]`).Says("#claims", "claim_status.handed_over").Hides(f.Li.Name)
	found.Submit(`form[action*="/cancel"]`).Is(http.StatusConflict).Says(".alert", "error.claim_was_handed_over")
	teacher.Get(webtest.AdminClaimsPath+"?q=S7002").Submit(`form[action*="/cancel"]`).Says("#claims", "claim_status.cancelled")
	li.Get(webtest.RewardsPath).Shows("main", webtest.Text("reward.balance")+" 10").Says("main", "claim_status.cancelled").
		Says("main", "reward.left", "Left", "3", "Stock", "5")
	teacher.Get(webtest.AdminClaimsPath + "?status=lost").Is(http.StatusBadRequest)

	teacher.Get(webtest.AdminClaimsPath+"/export").Shows("body", "书签,一小,向日葵班,S7001,张三丰,handed_over,"+code, "李四,cancelled").Hides(f.Wang.Name)
	zhang.Get("/c/read/me/data").Shows("#claims", "书签").Says("#claims", "claim_status.handed_over")
	zhang.Get("/c/read/me/data.json").Shows("body", `"pick_up_code": "`+code, `"status": "handed_over"`)
	f.Administrator().Get("/admin/audit").Says("main", "action.claim_handed_over").Says("main", "action.claim_cancelled").
		Says("main", "action.export_claims")
}

func postRewardWithPicture(visitor *webtest.Visitor, file []byte) *webtest.Reply {
	var fields []string
	for name, value := range rewards.FormOf(model.Reward{Title: "<b>门票</b>", Stock: 3, PerStudent: 1, Cost: 4}, nil) {
		fields = append(fields, name, value)
	}
	return visitor.Upload(webtest.AdminRewardsPath, "picture", file, fields...)
}

func TestAnAdministratorDefinesEditsAndWithdrawsAReward(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin, zhang := f.Administrator(), f.CheckedIn(f.Zhang)
	var file bytes.Buffer
	f.Must(png.Encode(&file, image.NewGray(image.Rect(0, 0, 4, 3))))
	postRewardWithPicture(admin, []byte("<svg/>")).Says("#reward_picture-error", "error.not_a_picture")
	postRewardWithPicture(admin, file.Bytes()).Says("#rewards", "reward.left", "Left", "3", "Stock", "3")

	page := zhang.Get(webtest.RewardsPath).Hides("<b>门票")
	address := page.Find("#rewards img").AttrOr("src", "")
	f.Visitor().Get(address).IsPicture(4, 3)
	form := admin.Get(webtest.AdminRewardsPath + "/1")
	form.Submit("#reward", "cost", "5").Is(http.StatusOK)
	page.Submit(webtest.ClaimForm).Is(http.StatusConflict).Says(".alert", "error.reward_cost_changed").Submit(webtest.ClaimForm).
		Shows("#balance", webtest.Text("reward.spent")+" 5")
	f.Visitor().Get(address).Is(http.StatusOK)

	form = admin.Get(form.Address)
	form.Submit("#reward", "stock", "0").Says("#reward_stock-error", "error.reward_stock_below_claimed", "Count", 1)
	form.Submit("#reward", "remove_picture", "on", "opens_at", "2026-12-25T19:00").Says("#rewards", "reward.opens", "Time", "25 Dec 19:00").
		Says("#rewards", "reward.tally", "Waiting", "1")
	f.Visitor().Get(address).Is(http.StatusNotFound)

	form.Submit("#withdrawal form").Says("#rewards", "reward.withdrawn")
	zhang.Get(webtest.RewardsPath).Says("#rewards", "reward.none_on_offer").Says("#claims", "claim.code")
	zhang.Get(webtest.ProgressPath).Says("#rewards", "claim.waiting", "Count", 1)
	admin.Get(webtest.AdminRewardsPath+"/1").Submit("#withdrawal form").Says("#rewards", "reward.left", "Left", "2", "Stock", "3")
}
