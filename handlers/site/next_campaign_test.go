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
		asked.Submit(webtest.ConsentForm).Shows("#other-campaigns", "每日阅读").IsAt(webtest.NextMePath)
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
	page.Shows(".today", "张三丰", "+10").Shows(".siblings", "李四")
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
	address := phone.Get(webtest.NextMePath).Submit(webtest.ConsentForm).Find("#other-campaigns .button").AttrOr("href", "")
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
