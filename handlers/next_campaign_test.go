package handlers_test

import (
	"fmt"
	"net/http"
	"testing"

	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

const (
	january     = "2027-01-05T12:00:00+08:00"
	nextMePath  = "/c/next/me"
	consentForm = `form[action$="/consent"]`
)

func TestAnAdministratorCopiesACampaignAfterAPreview(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	form := f.Administrator().Get("/admin/campaigns/read/copy")
	form.Submit("main form", "slug", "read").Is(http.StatusBadRequest).Shows("#slug-error", "already")
	preview := form.Submit("main form", "next_year", "on").Shows("#carried", "Schools 2", "Students 3").Shows("#notes", "一小 向日葵班")
	if len(f.Catalog.All()) != 1 {
		t.Error("the preview made the copy")
	}
	for range 2 {
		wantAddress(t, preview.Submit("main form"), "/admin/campaigns/read-2")
	}
}

func TestASlipAndAPhoneLeadToTheRunningCampaignWithOneTapOfConsent(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := fixtureOn(t, app, nil)
		phone := f.checkedIn(f.zhang)
		next := f.Copy(f.campaign, nil)
		wantAddress(t, f.Visitor().Post("/signin", "code", f.Code(f.zhang)), mePath)

		f.Clock.Set(january)
		f.History(next, "一小,S7001,2027-01-05 08:00,10\n")
		f.Settle()
		wantAddress(t, f.Visitor().Post("/signin", "code", f.Code(f.zhang)), "/c/next/consent")
		phone.Get(mePath).Shows("#onward", "寒假阅读")
		wantRows(t, f.Visitor().Get("/c/next/boards/students/overall"), "1 A student 一小 10")

		asked := phone.Get(nextMePath).Shows("main", "needs your consent again")
		wantAddress(t, asked.Submit(consentForm).Shows("#other-campaigns", "每日阅读"), nextMePath)
		f.Settle()
		wantRows(t, f.Visitor().Get("/c/next/boards/students/overall"), "1 张*丰 一小 10")
		phone.Get(mePath).Shows("main", "张三丰")
	})
}

func TestAFamilyChoosesWhenSeveralCampaignsRun(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	phone := f.Student(f.Consenting(f.li), f.Consenting(f.zhang))
	f.Copy(f.campaign, campaigns.Form{"start": "2026-12-08"})
	choice := phone.Post("/signin", "code", f.Code(f.zhang)).Shows("h1", "张三丰").Shows("#campaigns", "每日阅读", "寒假阅读")

	page := phone.Get(choice.Find("#campaigns a").AttrOr("href", "")).Submit(consentForm).Submit(checkInForm)
	page.Shows(".today", "张三丰", "+10").Shows(".siblings", "李四")
	f.wantEntries(f.zhang, 0)
	phone.Get(fmt.Sprint(mePath, "?student=", f.zhang.ID)).Submit(checkInForm)
	f.wantEntries(f.zhang, 1)
	f.wantEntries(f.li, 0)

	page.Submit(signOutOneForm)
	phone.Get(mePath).Shows("main", "李四").Hides("张三丰")
}

func TestAChildsPageListsAnEarlierCertificate(t *testing.T) {
	t.Parallel()
	f := newFixture(t, campaigns.Form{"start": "2026-12-10", "end": "2026-12-10"})
	phone := f.checkedIn(f.zhang)
	f.Copy(f.campaign, nil)
	f.Clock.Set(january)
	f.Finalise(f.campaign)
	f.Settle()
	address := phone.Get(nextMePath).Submit(consentForm).Find("#other-campaigns .button").AttrOr("href", "")
	phone.Get(address).Shows(".certificate", "张三丰", "每日阅读")
}

func TestAGuardianDownloadsAndDeletesOneCampaignOrAll(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := fixtureOn(t, app, nil)
		phone, sisters := f.checkedIn(f.zhang), f.checkedIn(f.li)
		oldTab := phone.Get(mePath + "/delete")
		next := f.Copy(f.campaign, nil)
		phone.Get(mePath + "/data.json").Hides("寒假阅读")
		phone.Get(phone.Get(mePath+"/data").Find("#download-all").AttrOr("href", "")).Shows("body", "每日阅读", "寒假阅读", "2026-12-10")

		asked := oldTab.Submit("main form", "erase_child", "on").Shows("main", "Choose whether to delete this campaign or all")
		asked.Submit("main form", "erase_child", "on", "campaigns", "one").Shows("main", "Their other campaigns")
		wantAddress(t, phone.Get("/me"), "/c/next/consent")
		wantAddress(t, f.Visitor().Post("/signin", "code", f.Code(f.zhang)), "/c/next/consent")

		sisters.Get(mePath+"/delete").Submit("main form", "erase_child", "on", "campaigns", "all").Shows("h1", "deleted")
		f.Visitor().Post("/signin", "code", f.Code(f.li)).Is(http.StatusBadRequest)
		if first, second := len(f.Roster(f.campaign)), len(f.Roster(next)); first != 1 || second != 2 {
			t.Errorf("%d and %d students are left", first, second)
		}
	})
}
