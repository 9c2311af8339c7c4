package handlers_test

import (
	"bytes"
	"image"
	"image/png"
	"maps"
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/activity/rewards"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/picture"
	"daka/services/testkit/apptest"
)

const (
	shelfPath        = "/c/read/rewards"
	claimPath        = "/c/read/rewards/1/claim"
	claimForm        = `form[action$="/claim"]`
	staffRewardsPath = "/admin/campaigns/read/rewards"
	staffClaimsPath  = "/admin/campaigns/read/claims"
)

func offerReward(app *apptest.App, campaign *model.Campaign, terms rewards.Form) int64 {
	form := rewards.NewForm()
	maps.Copy(form, rewards.Form{"title": "书签", "cost": "4", "stock": "5"})
	maps.Copy(form, terms)
	id, err := app.Rewards.Add(app.Ctx, access.Operator(), campaign, form, picture.Change{})
	app.Must(err)
	return id
}

func claimFreeReward(app *apptest.App, campaign *model.Campaign, students ...model.Student) {
	id := offerReward(app, campaign, rewards.Form{"cost": "0"})
	for _, student := range students {
		_, err := app.Rewards.Claim(app.Ctx, campaign, app.Consenting(student), rewards.Request{RewardID: id})
		app.Must(err)
	}
}

func TestAPlainClaimDebitsOnceWhenRepeated(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	zhang := f.checkedIn(f.zhang)
	zhang.Get(mePath).Hides("/rewards")
	zhang.Get(shelfPath).Shows("#rewards", "no rewards just now")
	offerReward(f.App, f.campaign, rewards.Form{"per_student": "2"})

	zhang.Staying().Send(http.MethodPost, claimPath, "", nil).Is(http.StatusSeeOther)
	zhang.Post(claimPath).Is(http.StatusOK).Shows("main", "sent before", "4 of 5 left").Shows("#balance", "Balance 6 Earned 10 Spent 4")
	zhang.Get(mePath).Shows("#rewards", "Your balance: 6", "1 reward to pick up")

	page, otherTab := zhang.Get(shelfPath), zhang.Get(shelfPath)
	page.Submit(claimForm).Shows(".notice", "pick-up code")
	page.Submit(claimForm).Shows("main", "It's yours", "Balance 2", "3 of 5 left", "which is the limit")
	otherTab.Submit(claimForm).Shows("main", "sent before", "Balance 2")
}

func TestARefusedClaimSaysWhy(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	offerReward(f.App, f.campaign, rewards.Form{"stock": "1"})
	zhang, li := f.checkedIn(f.zhang), f.checkedIn(f.li)
	stale := li.Get(shelfPath)
	zhang.Post(claimPath)
	stale.Submit(claimForm).Is(http.StatusConflict).Shows(".alert", "None are left").Shows("#balance", "Balance 10")

	wantAddress(t, f.Visitor().Post(claimPath), "/signin")
	wantAddress(t, f.Student(f.wang).Post(claimPath), "/c/read/consent")
	for _, id := range []string{"2", "0", "x", "99999999999"} {
		li.Post(shelfPath + "/" + id + "/claim").Is(http.StatusNotFound)
	}
}

func TestASchoolFindsAClaimByItsCodeAndSettlesIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	offerReward(f.App, f.campaign, nil)
	zhang, li := f.checkedIn(f.zhang), f.checkedIn(f.li)
	code := zhang.Post(claimPath).Text("#claims code")
	li.Post(claimPath)
	f.checkedIn(f.wang).Post(claimPath)
	teacher, stranger := f.Staff("a@example.com", f.zhang.SchoolID, f.zhang.Class), f.Staff("b@example.com", f.wang.SchoolID)

	stranger.Get(staffClaimsPath+"?q="+code).Shows(".empty", "No claim").Hides(f.zhang.Name)
	stranger.Post(staffClaimsPath + "/1/hand-over").Is(http.StatusForbidden)
	stranger.Post(staffClaimsPath + "/1/cancel").Is(http.StatusForbidden)

	found := teacher.Get(staffClaimsPath+"?status=cancelled&q="+strings.ToLower(code)).Shows("#claims", f.zhang.Name).Hides(f.li.Name)
	found.Submit(`form[action*="/hand-over"]`).Shows("#claims", "Handed over").Hides(f.li.Name)
	found.Submit(`form[action*="/cancel"]`).Is(http.StatusConflict).Shows(".alert", "was handed over")
	teacher.Get(staffClaimsPath+"?q=S7002").Submit(`form[action*="/cancel"]`).Shows("#claims", "Cancelled")
	li.Get(shelfPath).Shows("main", "Balance 10", "Cancelled", "3 of 5 left")
	teacher.Get(staffClaimsPath + "?status=lost").Is(http.StatusBadRequest)

	teacher.Get(staffClaimsPath+"/export").Shows("body", "书签,一小,向日葵班,S7001,张三丰,handed_over,"+code, "李四,cancelled").Hides(f.wang.Name)
	zhang.Get("/c/read/me/data").Shows("#claims", "书签", "Handed over")
	zhang.Get("/c/read/me/data.json").Shows("body", `"pick_up_code": "`+code, `"status": "handed_over"`)
	f.Administrator().Get("/admin/audit").Shows("main", "Handed over a reward", "Cancelled a claim", "Exported claims")
}

func postRewardWithPicture(visitor *webtest.Visitor, file []byte) *webtest.Reply {
	var fields []string
	for name, value := range rewards.FormOf(model.Reward{Title: "<b>门票</b>", Stock: 3, PerStudent: 1, Cost: 4}, nil) {
		fields = append(fields, name, value)
	}
	return visitor.Upload(staffRewardsPath, "picture", file, fields...)
}

func TestAnAdministratorDefinesEditsAndWithdrawsAReward(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	admin, zhang := f.Administrator(), f.checkedIn(f.zhang)
	var file bytes.Buffer
	f.Must(png.Encode(&file, image.NewGray(image.Rect(0, 0, 4, 3))))
	postRewardWithPicture(admin, []byte("<svg/>")).Shows("#reward_picture-error", "PNG or JPEG")
	postRewardWithPicture(admin, file.Bytes()).Shows("#rewards", "3 of 3 left")

	page := zhang.Get(shelfPath).Hides("<b>门票")
	address := page.Find("#rewards img").AttrOr("src", "")
	wantPicture(t, f.Visitor().Get(address), 4, 3)
	form := admin.Get(staffRewardsPath + "/1")
	form.Submit("#reward", "cost", "5").Is(http.StatusOK)
	page.Submit(claimForm).Is(http.StatusConflict).Shows(".alert", "cost has just changed").Submit(claimForm).Shows("#balance", "Spent 5")
	f.Visitor().Get(address).Is(http.StatusOK)

	form = admin.Get(form.Address)
	form.Submit("#reward", "stock", "0").Shows("#reward_stock-error", "below the 1 already claimed")
	form.Submit("#reward", "remove_picture", "on", "opens_at", "2026-12-25T19:00").Shows("#rewards", "Opens 25 Dec 19:00", "1 to pick up")
	f.Visitor().Get(address).Is(http.StatusNotFound)

	form.Submit("#withdrawal form").Shows("#rewards", "Withdrawn")
	zhang.Get(shelfPath).Shows("#rewards", "no rewards just now").Shows("#claims", "Pick-up code")
	zhang.Get(mePath).Shows("#rewards", "1 reward to pick up")
	admin.Get(staffRewardsPath+"/1").Submit("#withdrawal form").Shows("#rewards", "2 of 3 left")
}
