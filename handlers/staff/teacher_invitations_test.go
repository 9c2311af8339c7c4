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
