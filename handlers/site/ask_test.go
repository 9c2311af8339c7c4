package site_test

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/family/joinrequests"
	"daka/services/platform/confirm"
	"daka/services/platform/paths"
	"daka/services/school/schools"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

const waitingPath = "/c/read/waiting"

// asking is a Fixture with the steps of a request. link is that of 张三丰's class.
type asking struct {
	webtest.Fixture
	link string
}

func askingOn(t *testing.T, app *apptest.App, settings campaigns.Form) asking {
	a := asking{Fixture: webtest.FixtureOn(t, app, settings)}
	a.link = a.linkOf(a.Zhang.SchoolID, a.Zhang.Class)
	return a
}

func newAsking(t *testing.T, settings campaigns.Form) asking {
	return askingOn(t, apptest.Open(t, apptest.Stores{}), settings)
}

func (a asking) linkOf(schoolID int64, class string) string {
	link, err := a.JoinRequests.ClassLink(a.Ctx, access.Operator(), a.Campaign.ID, schoolID, class)
	a.Must(err)
	return paths.Campaign("read").ClassLink(link.ClassID, link.Token)
}

func (a asking) waiting(schoolID int64) []model.JoinRequest {
	requests, err := a.DB.WaitingRequests(a.Ctx, schoolID, 0)
	a.Must(err)
	return requests
}

// ask returns a new phone that has asked by the link, and its request.
func (a asking) ask(name string) (*webtest.Visitor, model.JoinRequest) {
	a.T.Helper()
	phone := a.Visitor()
	phone.Get(a.link).Submit("#ask", "name", name, "consent", "on").IsAt(waitingPath)
	requests := a.waiting(a.Zhang.SchoolID)
	return phone, requests[len(requests)-1]
}

func (a asking) approve(request model.JoinRequest) model.JoinRequest {
	a.T.Helper()
	a.Must(a.JoinRequests.Approve(a.Ctx, access.Operator(), a.Campaign.ID, request.ID, joinrequests.Choice{}, confirm.Anything()))
	request, err := a.DB.JoinRequest(a.Ctx, request.ID)
	a.Must(err)
	return request
}

func (a asking) wantStored(request model.JoinRequest, want bool) {
	a.T.Helper()
	if _, err := a.DB.JoinRequest(a.Ctx, request.ID); errors.Is(err, store.ErrNotFound) == want {
		a.T.Fatalf("looking up %s's request: %v, want it stored: %v", request.Name, err, want)
	}
}

func (a asking) sweep() {
	a.Must(a.DB.Write(a.Ctx, func(tx *store.Tx) error { return tx.Sweep(a.Ctx, a.Now()) }))
}

func (a asking) classID(schoolID int64, label string) int64 {
	classes, err := a.DB.Classes(a.Ctx, schoolID)
	a.Must(err)
	class, _ := classes.Find(label)
	return class.ID
}

func TestARequestLeadsFromTheClassLinkToToday(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		a := askingOn(t, app, nil)
		phone := a.Visitor()
		form := phone.Get(a.link).Shows("h1", "一小", "向日葵班").Says("#ask", "consent.kept").Hides("张三丰", "李四")
		form.Submit("#ask", "name", "张三丰").Is(http.StatusBadRequest).Says("#consent-error", "error.consent_needed")
		page := form.Submit("#ask", "name", "张 三丰", "consent", "on").IsAt(waitingPath).Hides("S7001", a.Code(a.Zhang))
		form.Submit("#ask", "name", "张 三丰", "consent", "on").IsAt(waitingPath)
		phone.Post(a.link, "name", "张三丰", "consent", "on").IsAt(waitingPath)
		for _, address := range []string{a.link, webtest.MePath, "/me"} {
			phone.Get(address).IsAt(waitingPath)
		}
		requests := a.waiting(a.Zhang.SchoolID)
		if len(requests) != 1 || page.Text(".digits") != requests[0].Digits || requests[0].ConsentedAt == 0 {
			t.Fatalf("the page shows %q of %+v", page.Text(".digits"), requests)
		}
		page.Says("#"+page.Find("[data-copy]").AttrOr("data-copy", ""), "ask.message", "Name", "张三丰", "Digits", requests[0].Digits)
		for range 2 {
			page.Submit(`form[action$="/tap"]`).Says(".taps", "ask.taps", "Count", 1)
		}
		phone.Get("/c/read/me/data").IsAt("/signin")
		a.WantEntries(a.Zhang, 0)

		a.approve(requests[0])
		a.Visitor().Get(a.link).Shows("#ask").Hides("张三丰") // a forwarded link
		phone.Get(a.link).IsAt(webtest.MePath).Says("#let-in", "ask.let_in").Hides(a.Code(a.Zhang))
		phone.Get(a.link).IsAt(webtest.MePath).Omits("ask.let_in")
		a.WantEntries(a.Zhang, 1)
	})
}

func TestTheReplyToARequestIsTheSameForAnyName(t *testing.T) {
	t.Parallel()
	a := newAsking(t, nil)
	reply := func(name string) string {
		page := a.Visitor().Post(a.link, "name", name, "consent", "on").IsAt(waitingPath)
		markup, err := page.Find("main").Html()
		a.Must(err)
		return regexp.MustCompile(`[A-Z0-9]+`).ReplaceAllString(strings.ReplaceAll(markup, name, ""), "")
	}
	if listed, stranger := reply("张三丰"), reply("赵六"); listed != stranger {
		t.Errorf("the replies differ:\n%s\n%s", listed, stranger)
	}
}

func TestAnyVisitCollectsAnApprovedRequestForFourteenDays(t *testing.T) {
	t.Parallel()
	a := newAsking(t, campaigns.Form{"end": "2027-01-31"})
	phones := map[string]*webtest.Visitor{}
	var requests []model.JoinRequest
	for i, address := range []string{a.link, waitingPath, "/", "/c/read", "/me", webtest.MePath} {
		phone, request := a.ask("新生" + string([]rune("甲乙丙丁戊己")[i]))
		phones[address], requests = phone, append(requests, request)
	}
	a.Clock.Advance(13 * 24 * time.Hour)
	for _, request := range requests {
		a.Must(a.JoinRequests.Approve(a.Ctx, access.Operator(), a.Campaign.ID, request.ID, joinrequests.Choice{New: true}, confirm.Anything()))
	}
	a.Clock.Advance(model.RequestLifetime)
	a.sweep()
	for address, phone := range phones {
		child, err := a.Students.Identify(a.Ctx, phone.Get(address).IsAt(webtest.MePath).Text("#new-code .own-code"), "")
		a.Must(err)
		phone.Get(webtest.MePath).Shows("h1", child.Name).Hides(a.Code(child))
	}
	a.Clock.Advance(time.Second)
	a.sweep()
	a.wantStored(requests[0], false)
	phones["/"].Get(a.link).IsAt(webtest.MePath)
}

func TestCollectingARequestSurvivesALostReplyAndAMerger(t *testing.T) {
	t.Parallel()
	a := newAsking(t, nil)
	asked := a.Visitor().Staying().Post(a.link, "name", "张三丰", "consent", "on")
	cookie, _, _ := strings.Cut(asked.Header.Get("Set-Cookie"), ";")
	a.approve(a.waiting(a.Zhang.SchoolID)[0])
	collect := func() *webtest.Reply { return a.Visitor().Staying().With("Cookie", cookie).Get(waitingPath) }
	for range 2 {
		collect().HasHeader("Location", webtest.MePath)
	}
	a.Must(a.Records.Merge(a.Ctx, access.Operator(), a.Campaign.ID, a.Zhang.ID, a.Li.ID, confirm.Anything()))
	collect().HasHeader("Location", webtest.MePath)
	a.Must(a.Students.SignOutEverywhere(a.Ctx, a.Li))
	collect().Is(http.StatusOK).Shows(`[data-request="undone"]`).Hides("李四")
}

func TestAPhoneIsToldWhatBecameOfItsRequestAndCanAskAgain(t *testing.T) {
	t.Parallel()
	undo := func(a asking, admissionID int64) {
		a.Must(a.JoinRequests.Undo(a.Ctx, access.Operator(), a.Campaign.ID, a.Zhang.ID, admissionID, false, confirm.Anything()))
	}
	for name, end := range map[string]func(asking, *webtest.Visitor, model.JoinRequest){
		"declined": func(a asking, _ *webtest.Visitor, request model.JoinRequest) {
			a.Must(a.JoinRequests.Decline(a.Ctx, access.Operator(), a.Campaign.ID, request.ID))
		},
		"expired": func(a asking, _ *webtest.Visitor, request model.JoinRequest) {
			a.Clock.Advance(model.RequestLifetime - time.Second)
			a.sweep()
			a.wantStored(request, true)
			a.Clock.Advance(time.Second)
			a.sweep()
			a.wantStored(request, false)
		},
		"undone before collecting": func(a asking, _ *webtest.Visitor, request model.JoinRequest) { undo(a, a.approve(request).AdmissionID) },
		"undone afterwards": func(a asking, phone *webtest.Visitor, request model.JoinRequest) {
			request = a.approve(request)
			phone.Get(a.link).IsAt(webtest.MePath)
			undo(a, request.AdmissionID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAsking(t, nil)
			phone, request := a.ask("张三丰")
			end(a, phone, request)
			phone.Get(a.link).IsAt(waitingPath)
			page := phone.Get(webtest.MePath).IsAt(waitingPath).Says("h2", "request_standing."+strings.Fields(name)[0], "Name", "张三丰")
			page = phone.Get(page.Link(".again")).Submit("#ask", "name", "张三丰", "consent", "on").Shows(`[data-request="waiting"]`)
			if cards := page.Texts("[data-request]"); len(cards) != 1 {
				t.Errorf("the page has %q", cards)
			}
		})
	}
}

func TestSiblingsRequestsShareAPhoneUntilItSignsOut(t *testing.T) {
	t.Parallel()
	a := newAsking(t, nil)
	phone, first := a.ask("张三丰")
	form := phone.Get(phone.Get(waitingPath).Link(".another"))
	form.Submit("#ask", "name", "李四", "consent", "on").Shows("main", "张三丰", "李四")
	a.approve(first)
	phone.Get(phone.Get("/").Shows("h1", "张三丰").Link("#requests")).Shows(`[data-request="waiting"]`, "李四")
	phone.Get(a.link+"?again=on").Shows(".present", "张三丰")

	phone.Post("/signout")
	form.Submit("#ask", "name", "李四", "consent", "on").Shows("#no-requests") // the Back button
	a.approve(a.waiting(a.Zhang.SchoolID)[0])
	phone.Get(webtest.MePath).IsAt("/signin")
}

func TestAPhoneHoldsEightRequestsWithLongNames(t *testing.T) {
	t.Parallel()
	a := newAsking(t, nil)
	phone := a.Visitor().Staying()
	for i := range 8 {
		reply := phone.Post(a.link, "name", strings.Repeat(string(rune(0x20000+i)), 30), "consent", "on").Is(http.StatusSeeOther)
		if size := len(reply.Header.Get("Set-Cookie")); size > 4000 {
			t.Fatalf("the cookie takes %d bytes", size)
		}
	}
	phone.Post(a.link, "name", "赵六", "consent", "on").Says(".alert", "error.requests_fill_phone", "Max", 8)
}

func TestOnlyItsPhoneTapsOrWithdrawsARequest(t *testing.T) {
	t.Parallel()
	a := newAsking(t, campaigns.Form{"opens": "06:00", "closes": "22:00"})
	phone, request := a.ask("张三丰")
	other, _ := a.ask("李四")
	id := fmt.Sprint(request.ID)
	other.Post(waitingPath+"/tap", "request", id)
	other.Post(waitingPath+"/withdraw", "request", id)
	a.Clock.Advance(11 * time.Hour)
	phone.Post(waitingPath+"/tap", "request", id).Shows(".closed")
	if taps, err := a.DB.WaitingTaps(a.Ctx, request.ID); err != nil || len(taps) != 0 {
		t.Errorf("got %v, %v", taps, err)
	}
	a.wantStored(request, true)
	phone.Post(waitingPath+"/withdraw", "request", id).Shows("#no-requests")
	a.wantStored(request, false)

	late, request := a.ask("张三丰")
	a.approve(request)
	late.Post(waitingPath+"/withdraw", "request", fmt.Sprint(request.ID)).IsAt(webtest.MePath)
}

func TestAClassLinkAndItsRequestsFollowTheClassUntilItIsReplaced(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		a, operator := askingOn(t, app, nil), access.Operator()
		school, into := a.Zhang.SchoolID, a.Wang.SchoolID
		phone, _ := a.ask("张三丰")
		a.Must(a.Classes.UpdateClass(a.Ctx, operator, a.Campaign.ID, school, a.classID(school, "向日葵班"), map[string]string{"class": "荷花班"}))
		a.Visitor().Get(a.link).Shows("h1", "一小", "荷花班")
		merger := schools.MergeRequest{CampaignID: a.Campaign.ID, FromID: school, IntoID: into}
		a.Must(a.Schools.Merge(a.Ctx, operator, merger, confirm.Anything()))
		a.Visitor().Get(a.link).Shows("h1", "二小", "荷花班")
		from, kept := a.classID(into, "荷花班"), a.classID(into, "蒲公英班")
		a.Must(a.Classes.Merge(a.Ctx, operator, a.Campaign.ID, into, from, kept, nil, confirm.Anything()))
		a.Visitor().Get(a.link).Shows("h1", "二小", "蒲公英班")

		before := a.linkOf(into, "蒲公英班")
		a.Must(a.JoinRequests.ReplaceClassLink(a.Ctx, operator, a.Campaign.ID, into, "蒲公英班"))
		for _, dead := range []string{a.link, before, a.linkOf(into, "蒲公英班") + "0", "/c/read/class/999/abc"} {
			a.Visitor().Get(dead).Is(http.StatusNotFound).Hides("二小")
			a.Visitor().Post(dead, "name", "赵六", "consent", "on").Is(http.StatusNotFound)
		}
		phone.Get(a.link).IsAt(waitingPath).Shows("[data-request]", "二小", "蒲公英班")
	})
}

func TestAClassLinkNeedsNoRosterButAnOpenCampaign(t *testing.T) {
	t.Parallel()
	a := newAsking(t, nil)
	a.Staff("teacher@example.com", a.Zhang.SchoolID, "新班")
	a.Visitor().Post(a.linkOf(a.Zhang.SchoolID, "新班"), "name", "赵六", "consent", "on").Shows("[data-request]", "新班")
	a.App.Campaign(campaigns.Form{"slug": "run"})
	a.Visitor().Get(strings.Replace(a.link, "/read/", "/run/", 1)).Is(http.StatusNotFound)
	a.Change(a.Campaign, campaigns.Form{"end": "2026-12-09"})
	a.Visitor().Post(a.link, "name", "赵六", "consent", "on").Says("main", "error.join_ended")

	draft := newAsking(t, campaigns.Form{"draft": "on", "start": "2026-12-12"})
	draft.Visitor().Get(draft.link).Is(http.StatusOK).Shows("#opens-later")
	draft.Visitor().Post(draft.link, "name", "赵六", "consent", "on").Is(http.StatusForbidden)
	draft.Visitor().Get(draft.link + "0").Is(http.StatusNotFound).Omits("opening.title")
}

func TestALeakedClassLinkFillsOnlyItsOwnClass(t *testing.T) {
	t.Parallel()
	a := newAsking(t, campaigns.Form{"sign_up": "on"})
	link, err := a.JoinRequests.ClassLink(a.Ctx, access.Operator(), a.Campaign.ID, a.Zhang.SchoolID, a.Zhang.Class)
	a.Must(err)
	ask := func(way joinrequests.Way, class, address string) error {
		sent := joinrequests.Asking{Way: way, Name: "赵六", Class: class, Consented: true, Address: address}
		_, err := a.JoinRequests.Ask(a.Ctx, a.Campaign, sent, nil)
		return err
	}
	byLink, byFrontPage := joinrequests.Way{Link: link}, joinrequests.Way{SchoolID: a.Zhang.SchoolID}
	for range 80 {
		a.Must(ask(byLink, "", "192.0.2.1"))
	}
	apptest.Refused(t, ask(byLink, "", "192.0.2.1"), "asked_too_often")
	for range 40 {
		a.Must(ask(byLink, "", "192.0.2.2"))
	}
	apptest.Refused(t, ask(byLink, "", "192.0.2.3"), "class_link_full")
	var digits []string
	for _, request := range a.waiting(a.Zhang.SchoolID) {
		digits = append(digits, request.Digits)
	}
	if slices.Sort(digits); len(slices.Compact(digits)) != 120 {
		t.Errorf("two requests share their digits: %v", digits)
	}
	a.Must(ask(byFrontPage, a.Zhang.Class, "192.0.2.1"))
	for i := range 2000 { // a whole school behind that address
		a.Must(ask(joinrequests.Way{SchoolID: a.Wang.SchoolID}, fmt.Sprintf("%d年级%d班", 1+i%5, 1+i/5%8), "192.0.2.1"))
	}
}

func TestRequestsGoWithTheChildAndWithThePurge(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		a := askingOn(t, app, campaigns.Form{"end": "2026-12-11"})
		_, approved := a.ask("张三丰")
		_, waiting := a.ask("赵六")
		a.approve(approved)
		a.Student(a.Zhang).Get("/c/read/me/data").Says("main", "ask.stored")
		a.Copy(a.Campaign, campaigns.Form{"slug": "next", "start": "2027-03-01", "end": "2027-03-09"}) // the child and the admission stay
		a.Must(a.Students.Delete(a.Ctx, a.Zhang, true))
		a.wantStored(approved, false)
		a.wantStored(waiting, true)
		a.Clock.Advance(3 * 24 * time.Hour)
		a.Finalise(a.Campaign)
		a.Must(a.Results.Purge(a.Ctx, access.Operator(), a.Campaign.ID, "read"))
		a.wantStored(waiting, false)
	})
}
