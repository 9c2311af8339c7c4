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

	stranger.Get(webtest.AdminClaimsPath+"?q="+code).Shows(".empty", "No claim").Hides(f.Zhang.Name)
	stranger.Post(webtest.AdminClaimsPath + "/1/hand-over").Is(http.StatusForbidden)
	stranger.Post(webtest.AdminClaimsPath + "/1/cancel").Is(http.StatusForbidden)

	found := teacher.Get(webtest.AdminClaimsPath+"?status=cancelled&q="+strings.ToLower(code)).Shows("#claims", f.Zhang.Name).Hides(f.Li.Name)
	found.Submit(`form[action*="/hand-over"]`).Shows("#claims", "Handed over").Hides(f.Li.Name)
	found.Submit(`form[action*="/cancel"]`).Is(http.StatusConflict).Shows(".alert", "was handed over")
	teacher.Get(webtest.AdminClaimsPath+"?q=S7002").Submit(`form[action*="/cancel"]`).Shows("#claims", "Cancelled")
	li.Get(webtest.RewardsPath).Shows("main", "Balance 10", "Cancelled", "3 of 5 left")
	teacher.Get(webtest.AdminClaimsPath + "?status=lost").Is(http.StatusBadRequest)

	teacher.Get(webtest.AdminClaimsPath+"/export").Shows("body", "书签,一小,向日葵班,S7001,张三丰,handed_over,"+code, "李四,cancelled").Hides(f.Wang.Name)
	zhang.Get("/c/read/me/data").Shows("#claims", "书签", "Handed over")
	zhang.Get("/c/read/me/data.json").Shows("body", `"pick_up_code": "`+code, `"status": "handed_over"`)
	f.Administrator().Get("/admin/audit").Shows("main", "Handed over a reward", "Cancelled a claim", "Exported claims")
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
	postRewardWithPicture(admin, []byte("<svg/>")).Shows("#reward_picture-error", "PNG or JPEG")
	postRewardWithPicture(admin, file.Bytes()).Shows("#rewards", "3 of 3 left")

	page := zhang.Get(webtest.RewardsPath).Hides("<b>门票")
	address := page.Find("#rewards img").AttrOr("src", "")
	f.Visitor().Get(address).IsPicture(4, 3)
	form := admin.Get(webtest.AdminRewardsPath + "/1")
	form.Submit("#reward", "cost", "5").Is(http.StatusOK)
	page.Submit(webtest.ClaimForm).Is(http.StatusConflict).Shows(".alert", "cost has just changed").Submit(webtest.ClaimForm).
		Shows("#balance", "Spent 5")
	f.Visitor().Get(address).Is(http.StatusOK)

	form = admin.Get(form.Address)
	form.Submit("#reward", "stock", "0").Shows("#reward_stock-error", "below the 1 already claimed")
	form.Submit("#reward", "remove_picture", "on", "opens_at", "2026-12-25T19:00").Shows("#rewards", "Opens 25 Dec 19:00", "1 to pick up")
	f.Visitor().Get(address).Is(http.StatusNotFound)

	form.Submit("#withdrawal form").Shows("#rewards", "Withdrawn")
	zhang.Get(webtest.RewardsPath).Shows("#rewards", "no rewards just now").Shows("#claims", "Pick-up code")
	zhang.Get(webtest.MePath).Shows("#rewards", "1 reward to pick up")
	admin.Get(webtest.AdminRewardsPath+"/1").Submit("#withdrawal form").Shows("#rewards", "2 of 3 left")
}
