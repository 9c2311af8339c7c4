package staff_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/platform/paths"
)

func TestAForwardedLinkOpensNothingUntilItsDigitsAreTicked(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	teacher := f.Staff("teacher@example.com", f.Zhang.SchoolID, f.Zhang.Class)
	class := paths.WithQuery(paths.Staff("read").School(f.Zhang.SchoolID)+"/class", "class", f.Zhang.Class)
	link := func() string {
		_, rest, _ := strings.Cut(teacher.Get(class).Text("#class_link_message"), "/c/read/")
		return "/c/read/" + rest
	}
	ask := func(name string) (*webtest.Visitor, string) {
		phone := f.Visitor()
		return phone, phone.Get(link()).Submit("#ask", "name", name, "consent", "on").Text(".digits")
	}
	stranger, _ := ask(f.Zhang.Name)
	oldTab := teacher.Get(class)
	_, box, _ := strings.Cut(oldTab.Body, `name="request" value="`)
	box, _, _ = strings.Cut(box, `"`)
	oldTab.Submit("#approve-ticked").Says(".alert", "error.requests_none_ticked") // so no box was ticked beforehand

	parent, digits := ask(f.Zhang.Name)
	oldTab.Submit("#approve-ticked", "request", box).Is(http.StatusConflict).Says(".alert", "error.requests_changed").Hides("approve-ticked")
	review := teacher.Get(paths.Staff("read").Request(2)).Shows("#request", digits).Says(".alert", "request_caution.rivalled", "Count", 1)
	review.Submit("#approve").Says(".notice", "done.requests_approved", "Count", 1).Shows("#approvals", digits)
	parent.Get(webtest.MePath).IsAt(webtest.MePath).Shows("main", f.Zhang.Name)
	for _, page := range []string{"", "/data", "/code"} {
		stranger.Get(webtest.MePath+page+"?student=1").Hides(f.Zhang.Number, f.Code(f.Zhang), "/me/progress")
	}
	teacher.Get(paths.Staff("read").Request(1)).Says(".alert", "request_caution.has_phone").Submit("#decline form")
	stranger.Get(webtest.MePath).IsAt("/c/read/waiting").Says("main", "request_standing.declined")

	leaked, page := link(), teacher.Get(class)
	page.Submit("#class-link form").Says(".notice", "done.class_link_replaced")
	f.Visitor().Get(leaked).Is(http.StatusNotFound)
	ask("赵六")
	teacher.Get(paths.Staff("read").Request(3)+"?child=new").Submit("#approve").Says(".notice", "done.requests_approved", "Count", 1)
	teacher.Get(webtest.AdminPath).Is(http.StatusOK).Hides("todo-joined")
	parent.Get(webtest.MePath).IsAt(webtest.MePath)
}

func TestFinalResultsEndTheOfferOfAClassLinkAndThePromiseOfWaitingDays(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	class := paths.WithQuery(paths.Staff("read").School(f.Zhang.SchoolID)+"/class", "class", f.Zhang.Class)
	f.Clock.Set(f.Campaign.Last.String() + "T12:00:00+08:00")
	teacher, phone := f.Staff("teacher@example.com", f.Zhang.SchoolID, f.Zhang.Class), f.Visitor()
	_, link, _ := strings.Cut(teacher.Get(class).Text("#class_link_message"), "/c/read/")
	phone.Get("/c/read/"+link).Submit("#ask", "name", f.Zhang.Name, "consent", "on").
		Submit(`form[action$="/tap"]`).Says(".taps", "ask.taps", "Count", 1)

	f.Clock.Set((f.Campaign.Last + 1).String() + "T08:00:00+08:00")
	f.Finalise(f.Campaign)
	phone.Get("/c/read/waiting").Says(".taps", "requests.final")
	teacher.Get(class).Shows("main", f.Zhang.Name).Hides("class_link_message")
}
