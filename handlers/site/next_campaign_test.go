package site_test

import (
	"fmt"
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestASlipAndAPhoneLeadToTheRunningCampaignWithOneTapOfConsent(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		phone := f.CheckedIn(f.Zhang)
		next := f.Copy(f.Campaign, nil)
		f.Visitor().Post("/signin", "code", f.Code(f.Zhang)).IsAt(webtest.MePath)

		f.Clock.Set(webtest.January)
		f.History(next, "一小,S7001,2027-01-05 08:00,10\n")
		f.Settle()
		f.Visitor().Post("/signin", "code", f.Code(f.Zhang)).IsAt("/c/next/consent")
		phone.Get(webtest.MePath).Shows("#onward", "寒假阅读")
		f.Visitor().Get("/c/next/boards/students/overall").HasRows("1 " + webtest.Unnamed + " 一小 10")

		asked := phone.Get(webtest.NextMePath).Says("main", "consent.again")
		asked.Submit(webtest.ConsentForm).IsAt(webtest.NextMePath)
		phone.Get(webtest.NextMePath+"/progress").Shows("#other-campaigns", "每日阅读")
		f.Settle()
		f.Visitor().Get("/c/next/boards/students/overall").HasRows("1 张*丰 一小 10")
		phone.Get(webtest.MePath).Shows("main", "张三丰")
	})
}

func TestAFamilyChoosesWhenSeveralCampaignsRun(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	phone := f.Student(f.Consenting(f.Li), f.Consenting(f.Zhang))
	f.Copy(f.Campaign, campaigns.Form{"start": "2026-12-08"})
	choice := phone.Post("/signin", "code", f.Code(f.Zhang)).Shows("h1", "张三丰").Shows("#campaigns", "每日阅读", "寒假阅读")

	page := phone.Get(choice.Find("#campaigns a").AttrOr("href", "")).Submit(webtest.ConsentForm).Submit(webtest.CheckInForm)
	page.Shows("h1", "张三丰").Shows(".today", "+10").Says(".shortcuts", "places.see", "Title", "每日阅读").Shows(".siblings", "李四")
	f.WantEntries(f.Zhang, 0)
	phone.Get(fmt.Sprint(webtest.MePath, "?student=", f.Zhang.ID)).Submit(webtest.CheckInForm)
	f.WantEntries(f.Zhang, 1)
	f.WantEntries(f.Li, 0)

	page.Submit(webtest.SignOutOneForm)
	phone.Get(webtest.MePath).Shows("main", "李四").Hides("张三丰")
}

func TestAChildsPageListsAnEarlierCertificate(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"start": "2026-12-10", "end": "2026-12-10"})
	phone := f.CheckedIn(f.Zhang)
	f.Copy(f.Campaign, nil)
	f.Clock.Set(webtest.January)
	f.Finalise(f.Campaign)
	f.Settle()
	phone.Get(webtest.NextMePath).Submit(webtest.ConsentForm)
	address := phone.Get(webtest.NextMePath+"/progress").Find("#other-campaigns .button").AttrOr("href", "")
	phone.Get(address).Shows(".certificate", "张三丰", "每日阅读")
}

func TestAGuardianDownloadsAndDeletesOneCampaignOrAll(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		phone, sisters := f.CheckedIn(f.Zhang), f.CheckedIn(f.Li)
		oldTab := phone.Get(webtest.MePath + "/delete")
		next := f.Copy(f.Campaign, nil)
		phone.Get(webtest.MePath + "/data.json").Hides("寒假阅读")
		phone.Get(phone.Get(webtest.MePath+"/data").Find("#download-all").AttrOr("href", "")).Shows("body", "每日阅读", "寒假阅读", "2026-12-10")

		asked := oldTab.Submit("main form", "erase_child", "on").Says("main", "error.erase_where")
		asked.Submit("main form", "erase_child", "on", "campaigns", "one").Says("main", "erase.done_one")
		phone.Get("/me").IsAt("/c/next/consent")
		f.Visitor().Post("/signin", "code", f.Code(f.Zhang)).IsAt("/c/next/consent")

		sisters.Get(webtest.MePath+"/delete").Submit("main form", "erase_child", "on", "campaigns", "all").Says("h1", "guardian.deleted")
		f.Visitor().Post("/signin", "code", f.Code(f.Li)).Is(http.StatusBadRequest)
		if first, second := len(f.Roster(f.Campaign)), len(f.Roster(next)); first != 1 || second != 2 {
			t.Errorf("%d and %d students are left", first, second)
		}
	})
}

func TestAnEndedCampaignAsksForConsentOnlyBeforeAClaim(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.History(f.Campaign, "一小,S7001,2026-12-09 08:00,10\n")
	webtest.OfferReward(f.App, f.Campaign, nil)
	f.Clock.Set(webtest.January)
	f.Settle()
	phone := f.Visitor()
	phone.Post("/signin", "code", f.Code(f.Zhang)).IsAt(webtest.MePath).Says(".today", "phase_note.ended")
	phone.Get(webtest.ProgressPath).Shows("#totals", "10")
	phone.Get("/privacy").Omits("consent.back")

	asked := phone.Get(phone.Get(webtest.RewardsPath).Link("#to-consent")).Says("main", "consent.ended", "Name", "张三丰")
	asked.Submit(webtest.ConsentForm, "consent", "on")
	phone.Get(webtest.RewardsPath).Submit(webtest.ClaimForm).Says(".notice", "claim.made")
}

func TestAChildWhoIsLeftOutOfACopyIsToldSo(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	next := f.Copy(f.Campaign, nil)
	latecomer := f.Enrol(f.Campaign, "二小,蒲公英班,S7004,赵六\n")[3]
	phone := f.Student(f.Consenting(latecomer))
	phone.Get(webtest.MePath).Omits("warning.left_out")

	f.Clock.Set(webtest.January)
	f.Settle()
	phone.Get(webtest.MePath).Says("#left-out", "warning.left_out", "Name", next.Title)
	phone.Get(webtest.NextMePath).IsAt("/signin").Says("main", "warning.left_out", "Name", next.Title)
	f.Visitor().Get(webtest.NextMePath).Omits("warning.left_out").
		Submit("main form", "code", f.Code(latecomer)).IsAt(webtest.MePath).Says("main", "warning.left_out", "Name", next.Title)
	f.Student(f.Zhang).Get(webtest.MePath).Shows("#onward", next.Title).Omits("warning.left_out")
}
