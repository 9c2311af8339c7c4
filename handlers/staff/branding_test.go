package staff_test

import (
	"errors"
	"maps"
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/picture"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestACampaignsBrandingShowsEverywhereAndIsCopied(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, campaigns.Form{"start": "2026-12-10", "end": "2026-12-10"})
		form := campaigns.Form(campaigns.FrontForm(f.Campaign))
		maps.Copy(form, campaigns.Form{
			"introduction": "# 标题\n\n每天**读**一点\"吧\"。\n\n<script>alert(1)</script>\n\n" +
				"[点我](javascript:alert(1)) ![图](https://elsewhere.example/a.png)",
			"backer_name_1": "<晚报>", "backer_name_3": "书店", "backer_role_3": "sponsor",
		})
		file := picture.Change{File: []byte(webtest.ValidFile("picture"))}
		pictures := map[string]picture.Change{"cover": file, "backer_logo_1": file}
		f.Must(f.Campaigns.SetFront(f.Ctx, access.Operator(), f.Campaign.ID, form, pictures))

		front := f.Visitor().Get("/c/read").Shows("#about strong", "读").Shows("#about h2", "标题").Hides("alert(1)", `src="https://elsewhere`)
		cover := front.Find(`[property="og:image"]`).AttrOr("content", "")
		f.Visitor().Get(cover).HasHeader("Content-Type", "image/jpeg")
		if summary := front.Find(`[property="og:description"]`).AttrOr("content", ""); summary != `每天读一点"吧"。` {
			t.Errorf("a link's preview says %q", summary)
		}
		phone, admin := f.CheckedIn(f.Zhang), f.Administrator()
		phone.Get(webtest.MePath).Hides("og:title", "书店")
		next := f.Copy(f.Campaign, nil)
		f.Clock.Advance(48 * time.Hour)
		f.Finalise(f.Campaign)
		f.Settle()
		for _, page := range []*webtest.Reply{
			front, f.Visitor().Get("/c/next"), f.Visitor().Get(webtest.EmbedPath), phone.Get(webtest.MePath + "/certificate"),
			admin.Get("/admin/campaigns/read/schools/1/slips"),
		} {
			page.Shows(".backers", webtest.Text("backers.organiser")+" <晚报> "+webtest.Text("backers.sponsor")+" 书店")
			f.Visitor().Get(page.Find(".backers img").AttrOr("src", "")).Is(http.StatusOK)
		}

		admin.Get("/admin/campaigns/read/front").Submit("main form", "remove_cover", "on").Says(".notice", "done.saved")
		if _, err := f.DB.Picture(f.Ctx, f.Campaign.ID, next.Branding.Cover); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("the removed cover gives %v", err)
		}
		f.Visitor().Get("/c/next/pictures/" + next.Branding.Cover).Is(http.StatusOK)
	})
}

func TestEachKindKeepsCreditsAndLetsAFinisherMissADay(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	admin := f.Administrator()
	for _, kind := range []string{"daily", "reading", "quiz"} {
		admin.Get("/admin/new-campaign?kind="+kind).Submit("main form", "slug", kind, "title", "a", "start", "2027-01-01", "end", "2027-01-14")
		admin.Get("/c/"+kind+"/rules").Says("main", "missed_day.keep_detail").Says("main", "rules.finisher", "Count", 12)
	}
	admin.Get("/c/reading/rules").Says("main", "reading.private", "Max", 120)
	admin.Get("/c/quiz/rules").Says("main", "checking_in.task_detail")
	admin.Get("/c/read/rules").Says("main", "missed_day.reset_detail").Says("main", "rules.finisher", "Count", 31)
}
