package handlers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/width"

	"daka/views"
)

func TestCodesMayBeTypedSloppily(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	code := f.Code(f.zhang)
	for _, typed := range []string{
		code, strings.ToLower(code), strings.ReplaceAll(code, "-", ""), " " + strings.ReplaceAll(code, "-", "\u3000") + "\n",
		strings.ReplaceAll(code, "-", "——"), width.Widen.String(strings.ToLower(code)),
	} {
		f.Visitor().Get("/signin").Submit("main form", "code", typed).Is(http.StatusOK).Shows("main", "张三丰 of 一小")
	}
}

func TestWrongCodesAreExplainedBesideTheField(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	for typed, want := range map[string]string{"": "15 letters", "00000-00000-00000": "never 0", "AAAAA-AAAAA-AAAAA": "isn't known"} {
		reply := f.Visitor().Post("/signin", "code", typed).Is(http.StatusBadRequest).Shows("#code-error", want)
		wantHeader(t, reply, "Set-Cookie", "")
	}
}

func TestAWholeSchoolSignsInFromOneAddress(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	var roster strings.Builder
	for i := range 347 {
		fmt.Fprintf(&roster, "三小,一班,N%d,学生%d\n", i, i)
	}
	students := f.Enrol(f.campaign, roster.String())
	if len(students) != 350 {
		t.Fatalf("enrolled %d students, want 350", len(students))
	}
	for i, student := range students {
		visitor := f.Visitor().Staying()
		if i%3 == 0 {
			visitor.Post("/signin", "code", f.Code(student)[1:]).Is(http.StatusBadRequest)
		}
		visitor.Post("/signin", "code", f.Code(student)).Is(http.StatusSeeOther)
	}
}

func TestAFloodOfWrongCodesLocksNobodyOut(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	for range 300 {
		f.Visitor().Post("/signin", "code", "wrong").Is(http.StatusBadRequest)
	}
	disguised := f.Visitor().With("X-Forwarded-For", "192.0.2.7")
	disguised.Post("/signin", "code", "wrong").Is(http.StatusTooManyRequests).Shows("[role=alert]", "10 minutes")
	f.Visitor().Post("/signin", "code", f.Code(f.li)).Is(http.StatusOK).Shows("main", "李四")
}

func TestConsentComesFirstAndThePublicNameIsSeparate(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	visitor := f.Student(f.zhang)
	form := visitor.Post(checkInPath)
	wantAddress(t, form, "/c/read/consent")
	f.wantEntries(f.zhang, 0)
	if form.Find("[name=consent][required], [name=public_name]:not([required])").Not("[checked]").Length() != 2 {
		t.Errorf("want a required box and an optional one, both unticked, in %s", form.Body)
	}
	form.Submit("main form", "public_name", "on").Is(http.StatusBadRequest).Shows("#consent-error", "only if a guardian")
	form.Submit("main form", "consent", "on").Submit(checkInForm).Is(http.StatusOK)
	wantAddress(t, f.Student(f.zhang).Get("/c/read/consent"), mePath)
	f.Student(f.li).Get(mePath).Submit("main form", "consent", "on", "public_name", "on").Submit(checkInForm)
	f.Settle()
	f.Visitor().Get(boardPath).Shows("table.board", "A student 一小", "李* 一小").Hides("张")
}

func TestSigningOutEverywhereRevokesOtherDevices(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	phone, tablet := f.Student(f.Consenting(f.zhang)), f.Student(f.zhang)
	phone.Get(mePath).Submit(`form[action$="/signout-everywhere"]`).Is(http.StatusOK)
	wantAddress(t, tablet.Post(checkInPath), "/signin")
	tablet.Get(rankPath).Is(http.StatusUnauthorized)
	f.wantEntries(f.zhang, 0)
	wantAddress(t, f.Student(f.zhang).Get(mePath), mePath)
}

func TestDamagedCookiesCountAsNone(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	reply := f.Visitor().Staying().Post("/signin", "code", f.Code(f.Consenting(f.zhang)))
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	f.Must(err)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
		t.Errorf("the cookie is open to scripts or other sites: %v", cookie)
	}
	wantAddress(t, f.Visitor().With("Cookie", "daka_student="+cookie.Value).Get(mePath), mePath)
	for _, value := range []string{"", "%%%", cookie.Value[:len(cookie.Value)/2], strings.ToLower(cookie.Value), strings.Repeat("A", 5000)} {
		visitor := f.Visitor().With("Cookie", "daka_student="+value+"; daka_staff="+value+"; lang="+value)
		wantAddress(t, visitor.Get(mePath), "/signin")
		wantAddress(t, visitor.Get("/admin"), "/admin/signin")
		visitor.Get(boardPath).Is(http.StatusOK).Hides("张三丰")
	}
	wantAddress(t, f.Visitor().With("Cookie", "daka_staff="+cookie.Value).Get("/admin"), "/admin/signin")
}

func TestAStaleTabNeverActsForASibling(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	phone := f.Student(f.Consenting(f.zhang), f.Consenting(f.li))
	tab := phone.Get(mePath+"?student="+views.ID(f.zhang.ID)).Shows("h1", "张三丰")
	tab.Submit(signOutOneForm)
	wantAddress(t, tab.Submit(checkInForm), "/signin")
	f.wantEntries(f.zhang, 0)
	f.wantEntries(f.li, 0)
}

func TestReadingFallsBackOnASiblingButCheckingInDoesNot(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	phone := f.Student(f.Consenting(f.zhang), f.Consenting(f.li))
	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.li))
	phone.Get(mePath).Shows("h1", "张三丰")
	wantAddress(t, phone.Send(http.MethodHead, mePath, "", nil), mePath)
	wantAddress(t, phone.Post(checkInPath), "/signin")
	f.wantEntries(f.zhang, 0)
}
