package site_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

func firstSignIn(f webtest.Fixture, student model.Student) int64 {
	f.T.Helper()
	stored, err := f.DB.Student(f.Ctx, student.ID)
	f.Must(err)
	return stored.SignedInAt
}

func TestAScanOnlyLeadsToTheConfirmation(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor, code := f.Visitor(), f.Code(f.Zhang)
	scan := visitor.Staying().Get("/s/" + code).Is(http.StatusSeeOther)
	scan.HasHeader("Location", webtest.ScanConfirmPath)
	scan.HasHeader("Referrer-Policy", "no-referrer")
	scan.HasHeader("Cache-Control", "private, no-store")
	visitor.Get(webtest.MePath).IsAt("/signin")
	if scan.Body != "" || firstSignIn(f, f.Zhang) != 0 {
		t.Errorf("the scan rendered %q, or counted as a sign-in", scan.Body)
	}
	page := visitor.Get(webtest.ScanConfirmPath+"?lang=zh-CN").Is(http.StatusOK).Shows("h1", "张三丰").Hides(code[:5])
	page.HasHeader("Referrer-Policy", "same-origin")
}

func TestASlipSignsInAgainAndAgain(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		f.Consenting(f.Zhang)
		visitor, first := f.Visitor(), f.Now().UnixMilli()
		for range 2 {
			page := visitor.Get("/s/" + strings.ReplaceAll(f.Code(f.Zhang), "-", ""))
			page.Submit(webtest.ScanConfirmForm).IsAt(webtest.MePath)
			page.Submit(webtest.ScanConfirmForm).IsAt(webtest.MePath)
			visitor.Post("/signout")
			page.Submit(webtest.ScanConfirmForm).Is(http.StatusBadRequest).Says(".alert", "error.scan_expired")
			f.Clock.Advance(time.Hour)
		}
		f.Student(f.Li)
		if firstSignIn(f, f.Zhang) != first || firstSignIn(f, f.Li) != f.Now().UnixMilli() {
			t.Errorf("first sign-ins are %d and %d", firstSignIn(f, f.Zhang), firstSignIn(f, f.Li))
		}
	})
}

func TestAFailedScanLeavesNoCodeBehind(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	code := f.Code(f.Zhang)
	for _, rest := range []string{"33333-33333-33333", code[:11], code + "/more", code + "%00", code + "?from=%zz"} {
		visitor := f.Visitor()
		visitor.Get("/s/" + f.Code(f.Li)).Is(http.StatusOK)
		page := visitor.Get("/s/"+rest).Is(http.StatusNotFound).Says(".alert", "error.scan_unknown").Hides(rest[:11], "李四")
		if page.Address != webtest.ScanConfirmPath+"?failed=code" {
			t.Errorf("/s/%s arrived at %s", rest, page.Address)
		}
		visitor.Get(webtest.ScanConfirmPath).Is(http.StatusBadRequest).Hides("李四")
	}
	f.Visitor().Post("/s/" + code).Is(http.StatusNotFound).Hides(code)
}

func TestAScanExpiresAndCanBeRevoked(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	page := f.Visitor().Get("/s/" + f.Code(f.Zhang))
	f.Clock.Advance(10 * time.Minute)
	page.Submit(webtest.ScanConfirmForm).Is(http.StatusBadRequest).Says(".alert", "error.scan_expired")

	page = f.Visitor().Get("/s/" + f.Code(f.Zhang))
	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.Zhang))
	page.Submit(webtest.ScanConfirmForm).Is(http.StatusBadRequest)
}

func TestAStaleConfirmationSignsNobodyIn(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	visitor := f.Visitor()
	stale := visitor.Get("/s/" + f.Code(f.Zhang))
	visitor.Get("/s/" + f.Code(f.Li))
	stale.Submit(webtest.ScanConfirmForm).Shows("h1", "李四").IsAt(webtest.ScanConfirmPath)
	visitor.Get(webtest.MePath).IsAt("/signin")
}
