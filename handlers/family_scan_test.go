package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

const (
	scanConfirmPath = "/signin/confirm"
	scanConfirmForm = `form[action="/signin/confirm"]`
)

func (f fixture) firstSignIn(student model.Student) int64 {
	f.T.Helper()
	stored, err := f.DB.Student(f.Ctx, student.ID)
	f.Must(err)
	return stored.SignedInAt
}

func TestAScanOnlyLeadsToTheConfirmation(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	visitor, code := f.Visitor(), f.Code(f.zhang)
	scan := visitor.Staying().Get("/s/" + code).Is(http.StatusSeeOther)
	wantHeader(t, scan, "Location", scanConfirmPath)
	wantHeader(t, scan, "Referrer-Policy", "no-referrer")
	wantHeader(t, scan, "Cache-Control", "private, no-store")
	wantAddress(t, visitor.Get(mePath), "/signin")
	if scan.Body != "" || f.firstSignIn(f.zhang) != 0 {
		t.Errorf("the scan rendered %q, or counted as a sign-in", scan.Body)
	}
	page := visitor.Get(scanConfirmPath+"?lang=zh-CN").Is(http.StatusOK).Shows("h1", "张三丰").Hides(code[:5])
	wantHeader(t, page, "Referrer-Policy", "same-origin")
}

func TestASlipSignsInAgainAndAgain(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := fixtureOn(t, app, nil)
		f.Consenting(f.zhang)
		visitor, first := f.Visitor(), f.Now().UnixMilli()
		for range 2 {
			page := visitor.Get("/s/" + strings.ReplaceAll(f.Code(f.zhang), "-", ""))
			wantAddress(t, page.Submit(scanConfirmForm), mePath)
			wantAddress(t, page.Submit(scanConfirmForm), mePath)
			visitor.Post("/signout")
			page.Submit(scanConfirmForm).Is(http.StatusBadRequest).Shows(".alert", "expired")
			f.Clock.Advance(time.Hour)
		}
		f.Student(f.li)
		if f.firstSignIn(f.zhang) != first || f.firstSignIn(f.li) != f.Now().UnixMilli() {
			t.Errorf("first sign-ins are %d and %d", f.firstSignIn(f.zhang), f.firstSignIn(f.li))
		}
	})
}

func TestAFailedScanLeavesNoCodeBehind(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	code := f.Code(f.zhang)
	for _, rest := range []string{"33333-33333-33333", code[:11], code + "/more", code + "%00", code + "?from=%zz"} {
		visitor := f.Visitor()
		visitor.Get("/s/" + f.Code(f.li)).Is(http.StatusOK)
		page := visitor.Get("/s/"+rest).Is(http.StatusNotFound).Shows(".alert", "newest slip").Hides(rest[:11], "李四")
		if page.Address != scanConfirmPath+"?failed=code" {
			t.Errorf("/s/%s arrived at %s", rest, page.Address)
		}
		visitor.Get(scanConfirmPath).Is(http.StatusBadRequest).Hides("李四")
	}
	f.Visitor().Post("/s/" + code).Is(http.StatusNotFound).Hides(code)
}

func TestAScanExpiresAndCanBeRevoked(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	page := f.Visitor().Get("/s/" + f.Code(f.zhang))
	f.Clock.Advance(10 * time.Minute)
	page.Submit(scanConfirmForm).Is(http.StatusBadRequest).Shows(".alert", "Scan the slip again")

	page = f.Visitor().Get("/s/" + f.Code(f.zhang))
	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.zhang))
	page.Submit(scanConfirmForm).Is(http.StatusBadRequest)
}

func TestAStaleConfirmationSignsNobodyIn(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	visitor := f.Visitor()
	stale := visitor.Get("/s/" + f.Code(f.zhang))
	visitor.Get("/s/" + f.Code(f.li))
	wantAddress(t, stale.Submit(scanConfirmForm).Shows("h1", "李四"), scanConfirmPath)
	wantAddress(t, visitor.Get(mePath), "/signin")
}
