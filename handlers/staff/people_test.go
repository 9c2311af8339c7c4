package staff_test

import (
	"net/http"
	"strings"
	"testing"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
	"daka/views"
)

func schoolPath(id int64) string { return "/admin/campaigns/read/schools/" + views.ID(id) }

func handedLink(f webtest.Fixture, reply *webtest.Reply) string {
	return strings.TrimPrefix(reply.Is(http.StatusOK).Text("#link"), f.URL)
}

func accountID(f webtest.Fixture, email string) string {
	staff, err := f.DB.StaffByLogin(f.Ctx, email)
	f.Must(err)
	return views.ID(staff.ID)
}

func TestAnInvitationOpensNoMoreThanItsMakerGave(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		admin, head, school := f.Administrator(), f.Staff("head@example.com", f.Zhang.SchoolID), schoolPath(f.Zhang.SchoolID)
		invite := func(email string) *webtest.Reply {
			return head.Get("/admin/campaigns/read/schools").Submit("#invite", "email", email, "class", "向日葵 班")
		}
		link := handedLink(f, invite("t@example.com"))
		invite("t@example.com").Says("#invitee-error", "error.role_held")
		f.Visitor().Post(link, "password", webtest.Password).Is(http.StatusOK)
		head.Get(school).Shows("#staff", "t@example.com "+webtest.Text("people.teacher_of", "Classes", "向日葵班"))
		admin.Get(schoolPath(f.Wang.SchoolID)).Submit("#invite", "email", "t@example.com", "role", "coordinator").
			Says("#invitee-error", "error.one_school_each")
		head.Post(school+"/staff", "email", "c@example.com", "role", "coordinator").Is(http.StatusForbidden)

		reset := school + "/staff/" + accountID(f, "t@example.com") + "/reset"
		links := map[string]string{"t@example.com": handedLink(f, head.Post(reset)),
			"new@example.com": handedLink(f, invite("new@example.com"))}
		for email, earlier := range links {
			admin.Post("/admin/people", "email", email).Is(http.StatusOK)
			f.Visitor().Get(earlier).Is(http.StatusNotFound)
		}
		head.Post(reset).Is(http.StatusForbidden)

		other := f.Enrol(f.App.Campaign(campaigns.Form{"slug": "run"}), "一小,一班,1,赵六\n")[0]
		f.Staff("both@example.com", other.SchoolID)
		invite("both@example.com").Is(http.StatusOK).Hides("/admin/link/")
		head.Post(school + "/staff/" + accountID(f, "both@example.com") + "/reset").Is(http.StatusForbidden)
	})
}

func TestACoordinatorWhoOpenedATeachersLinkDoesNotBecomeAnAdministrator(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	head, taken, owner := f.Staff("head@example.com", f.Zhang.SchoolID), f.Visitor(), f.Visitor()
	link := handedLink(f, head.Post(schoolPath(f.Zhang.SchoolID)+"/staff", "email", "t@example.com", "class", "一班"))
	taken.Post(link, "password", webtest.Password).Is(http.StatusOK)
	fresh := handedLink(f, f.Administrator().Post("/admin/people", "email", "t@example.com").Says("#voided", "handover.voided"))
	taken.Get("/admin/people").IsAt("/admin/signin")
	taken.Post("/admin/signin", "email", "t@example.com", "password", webtest.Password).Is(http.StatusBadRequest)
	owner.Post(fresh, "password", "plum kettle on the roof")
	owner.Get("/admin/people").Shows("main", "head@example.com")
}

func TestRemovalEndsSessionsAndLinks(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		admin, head, school := f.Administrator(), f.Staff("head@example.com", f.Zhang.SchoolID), schoolPath(f.Zhang.SchoolID)
		made := handedLink(f, head.Get(school).Submit("#invite", "email", "t@example.com", "class:向日葵班", "on", "class", "新班"))
		admin.Get("/admin/people?q=一小").Shows("#people", "head@example.com", "t@example.com").Hides("admin@example.com")
		admin.Get("/admin/people?q=%25").Says(".empty", "people.none_found")
		admin.Post("/admin/people/" + accountID(f, "head@example.com") + "/remove").Is(http.StatusOK).Hides("head@example.com")
		head.Get("/admin").IsAt("/admin/signin")
		f.Visitor().Get(made).Is(http.StatusNotFound)
		admin.Post(school+"/staff/"+accountID(f, "t@example.com")+"/remove", "class", "新班").Shows("#staff", "向日葵班").Hides("新班")

		admin.Post("/admin/people/" + accountID(f, "admin@example.com") + "/remove").Is(http.StatusConflict)
		admin.Post("/admin/people", "email", "head@example.com").Shows("#link", "/admin/link/")
		only, err := f.DB.StaffByLogin(f.Ctx, "admin@example.com")
		f.Must(err)
		apptest.Refused(t, f.Accounts.Remove(f.Ctx, access.Operator(), only.ID), "last_administrator")
	})
}
