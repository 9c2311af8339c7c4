package site_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
)

func TestASlipOfADraftSaysWhenItOpensAndTheSignInLasts(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"draft": "on", "start": "2026-12-12"})
	phone := f.Visitor()
	asked := phone.Get("/s/"+f.Code(f.Zhang)).Says("main", "opening.on", "Title", f.Campaign.Title).Hides("/c/read")
	asked.Submit("main form").Is(http.StatusOK).Says("#opens-later", "opening.on").Says("#opens-later", "opening.signed_in", "Name", "张三丰")
	phone.Get("/privacy").Hides("/c/read")

	f.Clock.Set("2026-12-13T09:00:00+08:00")
	phone.Get("/me").Says("#opens-later", "opening.late")
	phone.Post(webtest.CheckInPath).Is(http.StatusForbidden).Says("#opens-later", "opening.late")
	f.WantEntries(f.Zhang, 0)

	f.Must(f.Campaigns.Publish(f.Ctx, access.Operator(), f.Campaign.ID))
	phone.Get("/me").IsAt("/c/read/consent").Submit("main form", "consent", "on")
	phone.Post(webtest.CheckInPath).Is(http.StatusOK)
	f.WantEntries(f.Zhang, 1)
}

func TestAJoinLinkOfADraftSaysWhenItOpens(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"draft": "on", "start": "2026-12-12", "joining": "link"})
	link := f.JoinPath(f.Zhang.SchoolID)
	f.Visitor().Get(link).Is(http.StatusOK).Says("#opens-later", "opening.on").Says("#opens-later", "opening.join").Hides("向日葵班")
	f.Administrator().Get(link).Says("#opens-later", "opening.join")
	f.Visitor().Get(link + "x").Is(http.StatusNotFound).Hides(f.Campaign.Title)
	f.Visitor().Post(link, "name", "赵六", "class", "向日葵班").Is(http.StatusForbidden)
	f.Must(f.Campaigns.Publish(f.Ctx, access.Operator(), f.Campaign.ID))
	f.Visitor().Post(link, "name", "赵六", "class", "向日葵班").Is(http.StatusOK)
	if roster := f.Roster(f.Campaign); len(roster) != 4 {
		t.Errorf("the roster has %d students", len(roster))
	}
}

func TestAChildOfAPublicCampaignHearsOfADraftOnlyFromTheSlip(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Consenting(f.Zhang)
	f.Copy(f.Campaign, campaigns.Form{"draft": "on", "title": "寒假计划", "start": "2026-12-20"})
	phone := f.Visitor()
	asked := phone.Get("/s/"+f.Code(f.Zhang)).Says("main", "opening.on", "Title", "寒假计划")
	asked.Submit("main form").IsAt(webtest.MePath).Says("main", "opening.on", "Title", "寒假计划")
	for _, now := range []string{"2026-12-10T12:00:00+08:00", "2026-12-21T12:00:00+08:00", "2027-01-05T12:00:00+08:00"} {
		f.Clock.Set(now)
		f.Settle()
		phone.Get("/me").IsAt(webtest.MePath)
		for _, page := range []string{"/", webtest.MePath, webtest.MePath + "/progress"} {
			phone.Get(page).Is(http.StatusOK).Hides("寒假计划", "/c/next")
		}
	}
	// A guardian who deletes the child must know who else holds their data.
	phone.Get(webtest.MePath+"/delete").Says("main", "erase.all_detail", "Titles", "寒假计划")
}

func TestACampaignThatTakesADeletedOnesSlugShowsNoneOfItsPages(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	for _, title := range []string{"第一稿", "第二稿"} {
		campaign := f.App.Campaign(campaigns.Form{"slug": "again", "title": title})
		f.Settle()
		for _, page := range []string{"", "/rules", "/boards/schools/overall"} {
			f.Visitor().Get("/c/again"+page).Shows(".masthead", title)
		}
		_, err := f.Campaigns.Delete(f.Ctx, access.Operator(), campaign.ID, "again")
		f.Must(err)
		f.Visitor().Get("/c/again/rules").Is(http.StatusNotFound)
	}
}
