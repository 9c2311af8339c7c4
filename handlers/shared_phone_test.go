package handlers_test

import (
	"net/http"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
	"daka/views"
)

const (
	signOutForm           = `form[action="/signout"]:not(:has([name="student"]))`
	signOutOneForm        = `form[action="/signout"]:has([name="student"])`
	signOutEverywhereForm = `form[action$="/signout-everywhere"]`
)

// wantSignedOut fails unless a phone reaches none of the children's pages and codes.
func (f fixture) wantSignedOut(phone *webtest.Visitor, children ...model.Student) {
	f.T.Helper()
	for _, child := range children {
		for _, path := range []string{mePath, mePath + "/code", mePath + "/data", mePath + "/data.json"} {
			wantAddress(f.T.(*testing.T), phone.Get(path+"?student="+views.ID(child.ID)).Hides(child.Name, f.Code(child)), "/signin")
		}
	}
}

func TestSigningOutLeavesNoChildOnASharedPhone(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.Consenting(f.zhang)
	for _, way := range []struct{ page, form string }{
		{page: mePath, form: signOutForm},
		{page: mePath, form: signOutEverywhereForm},
		{page: "/c/read/consent?student=" + views.ID(f.li.ID), form: signOutForm},
	} {
		phone := f.Student(f.li, f.zhang)
		scanned := phone.Get("/s/" + f.Code(f.wang))
		phone.Get(way.page).Submit(way.form).Shows(".notice", "signed out")
		phone.Get(scanConfirmPath).Hides("王五")
		scanned.Submit(scanConfirmForm).Shows(".alert", "expired")
		f.wantSignedOut(phone, f.zhang, f.li, f.wang)
	}

	phone := f.Student(f.li, f.zhang)
	page := phone.Get(mePath)
	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.zhang))
	page.Submit(signOutEverywhereForm).Shows(".notice", "signed out")
	f.wantSignedOut(phone, f.li)
}

func TestRemovingOneChildSaysThatTheOthersStay(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	phone := f.Student(f.Consenting(f.zhang), f.li)
	phone.Get(mePath).Shows(signOutOneForm, "remove only 李四").Submit(signOutOneForm).Shows("main", "still signed in")
	f.wantSignedOut(phone, f.li)
	phone.Get(mePath).Shows("h1", "张三丰").Hides("Remove only")
}

func TestAFormFromBeforeASignOutSignsNobodyIn(t *testing.T) {
	t.Parallel()
	f := newFixture(t, campaigns.Form{"joining": "link"})
	phone := f.Visitor()
	typing, joining := phone.Get("/signin"), phone.Get(f.familyJoinPath(f.zhang.SchoolID))
	child := []string{"name", "林小满", "class", "向日葵班"}
	joining.Submit("main form", child...).Shows("main", "林小满")
	phone.Post("/signout")

	wantAddress(t, joining.Submit("main form", child...).Hides("林小满"), "/signin")
	outdated := typing.Submit("main form", "code", f.Code(f.zhang)).Shows("main", "type the code again").Hides(f.Code(f.zhang))
	f.wantSignedOut(phone, f.zhang)
	outdated.Submit("main form", "code", f.Code(f.li)).Shows("main", "李四")
}

// notNow returns the web view of a reader who entered a child's slip, and didn't link them.
func (p partnerSite) notNow(reader string, child model.Student) *webtest.Visitor {
	p.T.Helper()
	view := p.Visitor()
	asked := view.Get(p.linkFor(reader)).Submit("main form", "code", p.Code(p.Consenting(child)))
	view.Get(link(asked, `main a[href^="/me"]`)).Shows("h1", child.Name)
	return view
}

func TestTheNextReaderGetsNoChildWhoWasOnThePhone(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	p.linked("next", "", p.wang)
	for _, view := range []*webtest.Visitor{p.linked("last", "", p.zhang), p.notNow("hesitant", p.zhang), p.Student(p.zhang)} {
		view.Get("/s/" + p.Code(p.li))
		view.Get(shelfPath + "?student=999") // which leaves an address to return to
		wantAddress(t, view.Get(p.linkFor("next")).Shows("h1", "王五").Hides("张三丰"), mePath)
		view.Get(scanConfirmPath).Hides("李四")
		p.wantSignedOut(view, p.zhang)
	}

	view := p.notNow("hesitant", p.zhang)
	view.Get(p.linkFor("hesitant"))
	view.Get(mePath).Shows("h1", "张三丰")
	view.Get(p.linkFor("newcomer")).Shows("main", "The first time")
	p.wantSignedOut(view, p.zhang)

	view = p.notNow("1001", p.zhang)
	key, err := p.Partners.CreateKey(p.Ctx, access.Operator(), p.campaign.ID, "Another app")
	p.Must(err)
	view.Get(p.with("Authorization", "Bearer "+key).linkFor("1001"))
	p.wantSignedOut(view, p.zhang)
}

func TestAnotherReadersDeadLinkOpensNoChild(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	used, expired := p.linkFor("next"), p.linkFor("next")
	p.Visitor().Get(used)
	for _, dead := range []string{used, expired} {
		view, home := p.notNow("last", p.zhang), p.Student(p.zhang)
		view.Get("/r/nonsense").Is(http.StatusNotFound).Hides("张三丰")
		view.Get(dead).Is(http.StatusNotFound).Hides("张三丰")
		p.wantSignedOut(view, p.zhang)
		home.Get(dead).Is(http.StatusNotFound)
		home.Get(mePath).Shows("h1", "张三丰")
		p.Clock.Advance(2 * time.Minute)
	}
}

func TestAfterASignOutNoSlipIsOfferedToTheLastReader(t *testing.T) {
	t.Parallel()
	p := newPartnerSite(t, apptest.Open(t, apptest.Stores{}))
	view, address := p.linked("last", "", p.zhang), p.linkFor("last")
	view.Get(address).Submit(signOutForm)
	view.Get(address).Is(http.StatusNotFound)
	wantAddress(t, view.Post("/signin", "code", p.Code(p.Consenting(p.li))), mePath)
	view.Get("/link").Is(http.StatusConflict)
}
