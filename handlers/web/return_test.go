package web_test

import (
	"net/http"
	"testing"

	"daka/handlers/webtest"
	"daka/views"
)

func TestSigningInLeadsBackToThePageThatWasAskedFor(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	family := f.Visitor()
	family.Get(webtest.RewardsPath).Says("main", "warning.sign_in_first")
	consent := family.Get("/s/" + f.Code(f.Zhang)).Submit("main form")
	consent.Submit(`[action$="/consent"]`, "consent", "on").IsAt(webtest.RewardsPath)
	family.Post("/signin", "code", f.Code(f.Consenting(f.Li))).IsAt(webtest.MePath)

	family.Get(webtest.RewardsPath + "?student=" + views.ID(f.Wang.ID))
	family.Post("/signin", "code", f.Code(f.Li)).IsAt(webtest.MePath)

	f.Administrator()
	for asked, want := range map[string]string{webtest.AdminPath + "/students?q=a": webtest.AdminPath + "/students?q=a",
		webtest.AdminPath + "/roster/export": webtest.AdminPath + "/roster"} {
		signIn := f.Visitor().Get(asked)
		signIn.Submit("main form", "email", "admin@example.com", "password", webtest.Password).IsAt(want)
	}
}

func TestAnswersSurviveASignOutInTheMiddleOfAQuiz(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	f.SetTask("2026-12-10", "What pulls?")
	quiz := f.Student(f.Consenting(f.Zhang)).Get(webtest.TaskPath)
	f.Must(f.Students.SignOutEverywhere(f.Ctx, f.Zhang))

	signIn := quiz.Submit("#quiz", "answer_1", "B").Says("main", "warning.signed_out_answers")
	signIn.Submit("main form", "code", f.Code(f.Zhang)).Says("main", "warning.answers_kept").
		Submit("#quiz").Says("#scores", "task.scored", "Number", 1, "Count", 13)
}

func TestTheLanguageLinkOfEveryFormsErrorPageOpens(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	family, admin := f.Student(f.Consenting(f.Zhang)), f.Administrator()
	for path, visitor := range map[string]*webtest.Visitor{
		"/c/read/make-up":                          family,
		"/c/read/rewards/9/claim":                  family.With("Referer", f.URL+webtest.RewardsPath),
		"/signout?student=x":                       family.With("Referer", "https://elsewhere.example/signin"),
		webtest.AdminPath + "/claims/9/hand-over":  admin.With("Referer", f.URL+webtest.AdminPath+"/claims/8/cancel"),
		webtest.AdminPath + "/schools/9/join-link": admin.With("Referer", f.URL+webtest.AdminPath+"/schools"),
		webtest.AdminPath + "/results/tiers/9":     admin,
	} {
		f.Case(path, func(_ *testing.T) {
			failure := visitor.Post(path).Says("main", "nav.back_page")
			visitor.Get(failure.Link("a[hreflang]")).Is(http.StatusOK)
			visitor.Get("/?lang=en")
		})
	}
}
