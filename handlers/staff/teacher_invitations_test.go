package staff_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/staff/mailer"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv/mailbox"
	"daka/views"
)

func TestATeachersInvitation(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f, box := webtest.FixtureOn(t, app, nil), mailbox.Start(t)
		server, err := mailer.NewServer(box.URL(), "daka@example.com")
		f.Must(err)
		f.Restart(func(c *services.Config) {
			c.Mail = mailer.Config{Server: server, Render: views.Mail, Origin: "https://daka.example.com"}
		})
		coordinator := f.Staff("c@example.com", f.Zhang.SchoolID)
		school := coordinator.Get(webtest.AdminPath + "/schools")

		f.Case("an unclear list of classes is refused", func(*testing.T) {
			school.Submit("#invite", "email", "t@example.com", "class", "三、四年级1班").Says("#invite", "error.classes_unclear")
		})
		f.Case("it outlasts the loss of one class", func(t *testing.T) {
			coordinator.Get(school.Address).Submit("#invite", "email", "t@example.com", "class", "三（1、2）班").Is(http.StatusOK)
			coordinator.Get(school.Address).Submit(`#staff form:has([value="三（1）班"])`).Shows("#staff", "三（2）班")
			f.Must(f.Mailer.Send(f.Ctx))
			mails := box.Mails()
			if len(mails) != 1 || strings.Contains(mails[0].Body, "三（1）班") {
				t.Fatalf("got %v", mails)
			}
			link, err := url.Parse(mails[0].Link())
			f.Must(err)
			f.Visitor().Get(link.Path).Is(http.StatusOK)
		})
		f.Case("its refusal shows on the school's page", func(t *testing.T) {
			box.Refuse("typo@example.com", 550)
			coordinator.Get(school.Address).Submit("#invite", "email", "typo@example.com", "class", "四1/四2").Is(http.StatusOK)
			f.Clock.Advance(time.Minute)
			_ = f.Mailer.Send(f.Ctx) // the refusal may be an error
			coordinator.Get(school.Address).Shows("#refused", "typo@example.com").Says("#refused", "school_page.refused", "Count", 1)
			f.Staff("other@example.com", f.Wang.SchoolID).Get(webtest.AdminPath + "/schools").Hides("typo@")
			refused, err := f.Onboarding.RefusedInvitations(f.Ctx, access.Operator(), f.Campaign.ID, 0)
			if err != nil || len(refused) != 1 || !refused[0].Teacher || refused[0].Fault == "" {
				t.Errorf("got %+v, %v", refused, err)
			}
		})
	})
}

func TestAnInvitationLivesWhileItsOwnerHasARoleThatItMayOpen(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := webtest.FixtureOn(t, app, nil)
		admin, head, school := f.Administrator(), f.Staff("head@example.com", f.Zhang.SchoolID), schoolPath(f.Zhang.SchoolID)
		other := f.Enrol(f.App.Campaign(campaigns.Form{"slug": "run"}), "一小,一班,1,赵六\n")[0]
		otherSchool := "/admin/campaigns/run/schools/" + views.ID(other.SchoolID)
		invite := func(by *webtest.Visitor, school, email, class string) *webtest.Reply {
			return by.Post(school+"/staff", "email", email, "class", class).Is(http.StatusOK)
		}
		remove := func(school, email, class string) {
			admin.Post(school+"/staff/"+accountID(f, email)+"/remove", "class", class).Is(http.StatusOK)
		}
		f.Case("a second class comes and goes", func(*testing.T) {
			link := handedLink(f, invite(head, school, "a@example.com", "二班"))
			invite(head, school, "a@example.com", "一班").Says("main", "handover.link_kept")
			remove(school, "a@example.com", "一班")
			f.Visitor().Get(link).Is(http.StatusOK)
			remove(school, "a@example.com", "二班")
			f.Visitor().Get(link).Is(http.StatusNotFound)
		})
		f.Case("a second campaign comes and goes", func(*testing.T) {
			link := handedLink(f, invite(admin, school, "b@example.com", "二班"))
			invite(admin, otherSchool, "b@example.com", "一班")
			remove(otherSchool, "b@example.com", "")
			f.Visitor().Post(link, "password", webtest.Password).Is(http.StatusOK)
		})
		f.Case("a role beyond the link's maker needs a new link", func(*testing.T) {
			link := handedLink(f, invite(head, school, "c@example.com", "二班"))
			fresh := handedLink(f, invite(admin, otherSchool, "c@example.com", "一班"))
			f.Visitor().Get(link).Is(http.StatusNotFound)
			remove(otherSchool, "c@example.com", "")
			f.Visitor().Get(fresh).Is(http.StatusOK)
		})
		run := f.Staff("run@example.com", other.SchoolID)
		f.Case("another school's coordinator neither ends nor sees an administrator's link", func(*testing.T) {
			link := handedLink(f, invite(admin, school, "e@example.com", "二班"))
			invite(run, otherSchool, "e@example.com", "一班").Says("main", "handover.link_kept").Hides("/admin/link/")
			f.Visitor().Get(link).Is(http.StatusOK)
		})
		f.Case("another school's coordinator gets none", func(*testing.T) {
			link := handedLink(f, invite(head, school, "d@example.com", "二班"))
			invite(run, otherSchool, "d@example.com", "一班").
				Says("main", "handover.added_invited").Hides("/admin/link/")
			f.Visitor().Get(link).Is(http.StatusNotFound)
		})
	})
}
