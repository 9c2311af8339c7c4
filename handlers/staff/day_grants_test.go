package staff_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/activity/rewards"
)

const grantedDays = "/admin/campaigns/read/granted-days"

func TestADayIsGrantedFromTodayAndFamiliesReadWhy(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin, phone := f.Administrator(), f.Student(f.Consenting(f.Zhang))
	admin.Get("/admin/campaigns/read").Shows(`#shortcuts a[href="` + grantedDays + `"]`)
	page := admin.Get(admin.Get(webtest.PathOfSetting("excused")).Link("#grant-instead"))
	page.Submit("#grant-day", "day", "2026-12-10", "class", "向日葵班", "reason", "台风").Is(http.StatusBadRequest).
		Says("#day_grant_class-error", "error.day_grant_class_of_which")
	preview := page.Submit("#grant-day", "day", "2026-12-10", "reason", "<b>台风</b>停课").Says("#effect", "day_grants.receivers", "Count", 3)
	f.WantEntries(f.Zhang, 0)
	f.CheckedIn(f.Li) // doesn't outdate the preview
	for range 2 {
		preview.Submit("#confirm-day").IsAt(grantedDays).Shows("#grants", "<b>台风</b>停课")
	}
	f.WantEntries(f.Zhang, 1)
	f.WantEntries(f.Li, 1)
	page.Submit("#grant-day", "day", "2026-12-10", "reason", "再来").Says("#effect", "day_grants.nobody")
	f.Settle()
	admin.Get("/admin/campaigns/read/statistics").Shows("#granted tbody", "1", "2")
	admin.Get("/admin/audit").Says("#log", "day_grants.city")

	phone.Get("/c/read/me").Shows("#granted", "<b>台风</b>停课").Shows("button.stamp-button")
	phone.Post(webtest.CheckInPath).Shows(".stamped").Omits("day_grants.today_counts")
	f.Clock.Advance(4 * 24 * time.Hour)
	f.Settle()
	phone.Get("/c/read/bulletin/2026-12-10").Says("#turnout", "bulletin.granted_day", "Count", 1)
	phone.Get("/c/read/me").Hides("台风")
	phone.Get("/c/read/me/progress").Shows(".granted-day", "<b>台风</b>停课").Shows("#days", "<b>台风</b>停课")
}

func TestReversingAGrantedDayWarnsOfClaims(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	list := admin.Get(grantedDays).Submit("#grant-day", "day", "2026-12-09", "school", fmt.Sprint(f.Zhang.SchoolID), "reason", "停电").
		Says("#effect", "day_grants.receivers", "Count", 2).Submit("#confirm-day")
	reward := webtest.OfferReward(f.App, f.Campaign, rewards.Form{"cost": "10"})
	_, err := f.Rewards.Claim(f.Ctx, f.Latest(f.Campaign), f.Consenting(f.Zhang), rewards.Request{RewardID: reward})
	f.Must(err)
	asking := admin.Get(list.Link("#grants a")).Says("#effect", "day_grants.losers", "Count", 2)
	asking.Submit("#reverse-day", "reason", " ").Is(http.StatusBadRequest)
	asking.Submit("#reverse-day", "reason", "弄错了").IsAt(grantedDays).Says("main", "warning.claims_on_hold", "Count", 1)
	asking.Submit("#reverse-day", "reason", "旧页面").Is(http.StatusConflict).Says(".alert", "error.day_grant_reversed_already")
	f.WantEntries(f.Zhang, 2)
	phone := f.Student(f.Consenting(f.Zhang))
	phone.Get("/c/read/me").Hides("停电").Shows("#granted .taken-back", "9")
	f.Clock.Advance(4 * 24 * time.Hour)
	f.Settle()
	phone.Get("/c/read/me").Hides("taken-back")
	phone.Get("/c/read/me/progress").Shows(".taken-back", "9").Says("#days", "day_grants.was_taken_back")
}

func TestACoordinatorIsOfferedNoGrant(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	coordinator := f.Staff("c@example.com", f.Zhang.SchoolID)
	coordinator.Get("/admin/campaigns/read").Hides(grantedDays)
	coordinator.Get("/admin/campaigns/read/classes").Hides(grantedDays)
	coordinator.Get(grantedDays).Is(http.StatusForbidden)
}
