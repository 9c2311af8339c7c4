package site_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/width"

	"daka/handlers/webtest"
	"daka/views"
)

func TestCodesMayBeTypedSloppily(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	code := f.Code(f.Zhang)
	for i, typed := range []string{
		code, strings.ToLower(code), strings.ReplaceAll(code, "-", ""), " " + strings.ReplaceAll(code, "-", "\u3000") + "\n",
		strings.ReplaceAll(code, "-", "——"), width.Widen.String(strings.ToLower(code)),
	} {
		f.Case(fmt.Sprint("spelling ", i), func(_ *testing.T) {
			f.Visitor().Get("/signin").Submit("main form", "code", typed).Is(http.StatusOK).
				Says("main", "consent.intro", "Name", "张三丰", "School", "一小")
		})
	}
}

func TestWrongCodesAreExplainedBesideTheField(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	for typed, want := range map[string]string{"": webtest.Text("error.code_malformed"),
		"00000-00000-00000": webtest.Text("error.code_malformed"), "AAAAA-AAAAA-AAAAA": webtest.Text("error.code_unknown")} {
		f.Case(typed, func(_ *testing.T) {
			reply := f.Visitor().Post("/signin", "code", typed).Is(http.StatusBadRequest).Shows("#code-error", want)
			reply.HasHeader("Set-Cookie", "")
		})
	}
}

func TestAWholeSchoolSignsInFromOneAddress(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	var roster strings.Builder
	for i := range 347 {
		fmt.Fprintf(&roster, "三小,一班,N%d,学生%d\n", i, i)
	}
	students := f.Enrol(f.Campaign, roster.String())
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
	f := webtest.NewFixture(t, nil)
	for range 300 {
		f.Visitor().Post("/signin", "code", "wrong").Is(http.StatusBadRequest)
	}
	disguised := f.Visitor().With("X-Forwarded-For", "192.0.2.7")
	disguised.Post("/signin", "code", "wrong").Is(http.StatusTooManyRequests).Says("[role=alert]", "error.too_many_tries", "Minutes", 10)
	f.Visitor().Post("/signin", "code", f.Code(f.Li)).Is(http.StatusOK).Shows("main", "李四")
}

func TestConsentComesFirstAndThePublicNameIsSeparate(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor := f.Student(f.Zhang)
	form := visitor.Post(webtest.CheckInPath)
	form.IsAt("/c/read/consent")
	f.WantEntries(f.Zhang, 0)
	if form.Find("[name=consent][required], [name=public_name]:not([required])").Not("[checked]").Length() != 2 {
		t.Errorf("want a required box and an optional one, both unticked, in %s", form.Body)
	}
	form.Submit("main form", "public_name", "on").Is(http.StatusBadRequest).Says("#consent-error", "error.consent_needed")
	form.Submit("main form", "consent", "on").Submit(webtest.CheckInForm).Is(http.StatusOK)
	f.Student(f.Zhang).Get("/c/read/consent").IsAt(webtest.MePath)
	f.Student(f.Li).Get(webtest.MePath).Submit("main form", "consent", "on", "public_name", "on").Submit(webtest.CheckInForm)
	f.Settle()
	f.Visitor().Get(webtest.BoardPath).Shows("table.board", webtest.Unnamed+" 一小", "李* 一小").Hides("张")
}

func TestSigningOutEverywhereRevokesOtherDevices(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	phone, tablet := f.Student(f.Consenting(f.Zhang)), f.Student(f.Zhang)
	phone.Get(webtest.MePath).Submit(`form[action$="/signout-everywhere"]`).Is(http.StatusOK)
	tablet.Post(webtest.CheckInPath).IsAt("/signin")
	tablet.Get(webtest.RankPath).Is(http.StatusUnauthorized)
	f.WantEntries(f.Zhang, 0)
	f.Student(f.Zhang).Get(webtest.MePath).IsAt(webtest.MePath)
}

func TestDamagedCookiesCountAsNone(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	reply := f.Visitor().Staying().Post("/signin", "code", f.Code(f.Consenting(f.Zhang)))
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	f.Must(err)
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
		t.Errorf("the cookie is open to scripts or other sites: %v", cookie)
	}
	f.Visitor().With("Cookie", "daka_student="+cookie.Value).Get(webtest.MePath).IsAt(webtest.MePath)
	for _, value := range []string{"", "%%%", cookie.Value[:len(cookie.Value)/2], strings.ToLower(cookie.Value), strings.Repeat("A", 5000)} {
		visitor := f.Visitor().With("Cookie", "daka_student="+value+"; daka_staff="+value+"; lang="+value)
		visitor.Get(webtest.MePath).IsAt("/signin")
		visitor.Get("/admin").IsAt("/admin/signin")
		visitor.Get(webtest.BoardPath).Is(http.StatusOK).Hides("张三丰")
	}
	f.Visitor().With("Cookie", "daka_staff="+cookie.Value).Get("/admin").IsAt("/admin/signin")
}

func TestAStaleTabNeverActsForASibling(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	phone := f.Student(f.Consenting(f.Zhang), f.Consenting(f.Li))
	tab := phone.Get(webtest.MePath+"?student="+views.ID(f.Zhang.ID)).Shows("h1", "张三丰")
	tab.Submit(webtest.SignOutOneForm)
	tab.Submit(webtest.CheckInForm).IsAt("/signin")
	f.WantEntries(f.Zhang, 0)
	f.WantEntries(f.Li, 0)
}

func TestReadingFallsBackOnASiblingButCheckingInDoesNot(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	phone := f.Student(f.Consenting(f.Zhang), f.Consenting(f.Li))
	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.Li))
	phone.Get(webtest.MePath).Shows("h1", "张三丰")
	phone.Send(http.MethodHead, webtest.MePath, "", nil).IsAt(webtest.MePath)
	phone.Post(webtest.CheckInPath).IsAt("/signin")
	f.WantEntries(f.Zhang, 0)
}
