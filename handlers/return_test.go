package handlers_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/views"
)

func TestSigningInLeadsBackToThePageThatWasAskedFor(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	family := f.Visitor()
	family.Get(shelfPath).Shows("main", "Please sign in")
	consent := family.Get("/s/" + f.Code(f.zhang)).Submit("main form")
	wantAddress(t, consent.Submit(`[action$="/consent"]`, "consent", "on"), shelfPath)
	wantAddress(t, family.Post("/signin", "code", f.Code(f.Consenting(f.li))), mePath)

	family.Get(shelfPath + "?student=" + views.ID(f.wang.ID))
	wantAddress(t, family.Post("/signin", "code", f.Code(f.li)), mePath)

	f.Administrator()
	for asked, want := range map[string]string{desk + "/students?q=a": desk + "/students?q=a", desk + "/roster/export": desk + "/roster"} {
		signIn := f.Visitor().Get(asked)
		wantAddress(t, signIn.Submit("main form", "email", "admin@example.com", "password", webtest.Password), want)
	}
}

func TestAnswersSurviveASignOutInTheMiddleOfAQuiz(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.setTask("2026-12-10", "What pulls?")
	quiz := f.Student(f.Consenting(f.zhang)).Get(taskPath)
	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.zhang))

	signIn := quiz.Submit("#quiz", "answer_1", "B").Shows("main", "your answers weren't handed in")
	signIn.Submit("main form", "code", f.Code(f.zhang)).Shows("main", "aren't handed in yet").
		Submit("#quiz").Shows("#scores", "Attempt 1: 13 credits")
}

func TestTheLanguageLinkOfEveryFormsErrorPageOpens(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	family, admin := f.Student(f.Consenting(f.zhang)), f.Administrator()
	for path, visitor := range map[string]*webtest.Visitor{
		"/c/read/make-up":             family,
		"/c/read/rewards/9/claim":     family.With("Referer", f.URL+shelfPath),
		"/signout?student=x":          family.With("Referer", "https://elsewhere.example/signin"),
		desk + "/claims/9/hand-over":  admin.With("Referer", f.URL+desk+"/claims/8/cancel"),
		desk + "/schools/9/join-link": admin.With("Referer", f.URL+desk+"/schools"),
		desk + "/results/tiers/9":     admin,
	} {
		failure := visitor.Post(path).Shows("main", "Back to the page")
		visitor.Get(link(failure, "a[hreflang]")).Is(http.StatusOK)
		visitor.Get("/?lang=en")
	}
}
