package site_test

import (
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/campaigns"
	"daka/views"
)

func TestSigningOutLeavesNoChildOnASharedPhone(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.Consenting(f.Zhang)
	for _, way := range []struct{ page, form, done string }{
		{page: webtest.MePath, form: webtest.SignOutForm, done: "done.signed_out"},
		{page: webtest.MePath, form: webtest.SignOutEverywhereForm, done: "done.signed_out_everywhere"},
		{page: "/c/read/consent?student=" + views.ID(f.Li.ID), form: webtest.SignOutForm, done: "done.signed_out"},
	} {
		phone := f.Student(f.Li, f.Zhang)
		scanned := phone.Get("/s/" + f.Code(f.Wang))
		phone.Get(way.page).Submit(way.form).Says(".notice", way.done)
		phone.Get(webtest.ScanConfirmPath).Hides("王五")
		scanned.Submit(webtest.ScanConfirmForm).Says(".alert", "error.scan_expired")
		f.WantSignedOut(phone, f.Zhang, f.Li, f.Wang)
	}

	phone := f.Student(f.Li, f.Zhang)
	page := phone.Get(webtest.MePath)
	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.Zhang))
	page.Submit(webtest.SignOutEverywhereForm).Says(".notice", "done.signed_out")
	f.WantSignedOut(phone, f.Li)
}

func TestRemovingOneChildSaysThatTheOthersStay(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	phone := f.Student(f.Consenting(f.Zhang), f.Li)
	phone.Get(webtest.MePath).Says(webtest.SignOutOneForm, "siblings.not_mine", "Name", "李四").Submit(webtest.SignOutOneForm).
		Says("main", "warning.signed_out_one")
	f.WantSignedOut(phone, f.Li)
	phone.Get(webtest.MePath).Shows("h1", "张三丰").Omits("siblings.remove")
}

func TestAFormFromBeforeASignOutSignsNobodyIn(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, campaigns.Form{"joining": "link"})
	phone := f.Visitor()
	typing, joining := phone.Get("/signin"), phone.Get(f.JoinPath(f.Zhang.SchoolID))
	child := []string{"name", "林小满", "class", "向日葵班"}
	joining.Submit("main form", child...).Shows("main", "林小满")
	phone.Post("/signout")

	joining.Submit("main form", child...).Hides("林小满").IsAt("/signin")
	outdated := typing.Submit("main form", "code", f.Code(f.Zhang)).Says("main", "warning.signin_outdated").Hides(f.Code(f.Zhang))
	f.WantSignedOut(phone, f.Zhang)
	outdated.Submit("main form", "code", f.Code(f.Li)).Shows("main", "李四")
}
