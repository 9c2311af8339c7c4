package staff_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/testkit/apptest"
)

func guardedSite(t *testing.T, app *apptest.App) (site *webtest.Site, recoveryCodes []string) {
	site, recoveryCodes = webtest.Serve(t, app), webtest.AddGuardedAdministrator(app)
	app.Clock.Advance(time.Minute)
	return site, recoveryCodes
}

func givePassword(visitor *webtest.Visitor) *webtest.Reply {
	return visitor.Post("/admin/signin", "email", "guarded@example.com", "password", webtest.Password)
}

func TestAPasswordAloneOpensNothingAndEachCodeWorksOnce(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		site, recovery := guardedSite(t, app)
		visitor := site.Visitor()
		asked := givePassword(visitor)
		visitor.Get("/admin/people").IsAt("/admin/signin")
		asked.Submit("main form", "code", "000000").Says("main", "error.second_factor_wrong")
		code := webtest.AuthenticatorCode(app)
		asked.Submit("main form", "code", code[:3]+" "+code[3:]).IsAt("/admin/people")

		again := givePassword(site.Visitor()).Submit("main form", "code", code).Says("main", "error.second_factor_used")
		again.Submit("main form", "code", strings.ToLower(recovery[0])).IsAt("/admin")
		givePassword(site.Visitor()).Submit("main form", "code", recovery[0]).Says("main", "error.second_factor_wrong")

		visitor.Get("/admin/account").Says("#change", "second_factor.codes_left", "Count", 9).Submit("#change", "code", recovery[1]).
			Says("h1", "second_factor.codes")
		givePassword(site.Visitor()).Submit("main form", "code", recovery[2]).Says("main", "error.second_factor_wrong")
	})
}

func TestANumberTakesASecondFactor(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	setUp := f.Staff("13812345678", f.Zhang.SchoolID).Get("/admin/account")
	code, err := totp.GenerateCode(setUp.Text("#secret"), f.Now())
	f.Must(err)
	setUp.Submit("#set-up", "code", code, "password", webtest.Password).Says("h1", "second_factor.codes")

	f.Clock.Advance(time.Minute)
	code, err = totp.GenerateCode(setUp.Text("#secret"), f.Now())
	f.Must(err)
	f.Visitor().Post("/admin/signin", "email", "+86 138 1234 5678", "password", webtest.Password).IsAt("/admin/signin/code").
		Submit("main form", "code", code).IsAt(webtest.AdminPath)
}

func TestCodesCannotBeGuessedOrGivenLate(t *testing.T) {
	t.Parallel()
	site, _ := guardedSite(t, apptest.Open(t, apptest.Stores{}))
	asked := givePassword(site.Visitor())
	for range 10 {
		asked.Submit("main form", "code", "000000")
	}
	givePassword(site.Visitor()).Submit("main form", "code", webtest.AuthenticatorCode(site.App)).Is(http.StatusTooManyRequests)
	site.Clock.Advance(16 * time.Minute)
	asked.Submit("main form", "code", webtest.AuthenticatorCode(site.App)).IsAt("/admin/signin")
}

func TestAResetLinkKeepsTheSecondFactorAndTheOperatorsRecoversTheAccount(t *testing.T) {
	t.Parallel()
	site, _ := guardedSite(t, apptest.Open(t, apptest.Stores{}))
	link := site.Administrator().Post("/admin/people/1/reset").Text("#link")
	site.Visitor().Post(strings.TrimPrefix(link, site.URL), "password", webtest.Password).IsAt("/admin/signin/code")

	token, err := site.Accounts.RecoveryToken(site.Ctx, access.Operator(), "guarded@example.com")
	site.Must(err)
	site.Visitor().Post("/admin/link/"+token, "password", webtest.Password).IsAt("/admin")
	givePassword(site.Visitor()).IsAt("/admin")
}

func TestTheSiteCanRequireASecondFactorOfAdministrators(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	webtest.AddGuardedAdministrator(f.App)
	f.Clock.Advance(time.Minute)
	guarded, plain, coordinator := f.Visitor(), f.Administrator(), f.Staff("coordinator@example.com", f.Zhang.SchoolID)
	givePassword(guarded).Submit("main form", "code", webtest.AuthenticatorCode(f.App))
	plain.Post("/admin/site/second-factor", "second_factor_required", "on").Says("main", "error.second_factor_first")
	guarded.Get("/admin/site").Submit("#second-factor form").Says("#second-factor", "second_factor.required")

	const roster = "/admin/campaigns/read/roster/export"
	coordinator.Get(roster).Shows("body", "张三丰")
	setUp := plain.Get(roster).Hides("张三丰").Says("main", "warning.second_factor_needed")
	code, err := totp.GenerateCode(setUp.Text("#secret"), f.Now())
	f.Must(err)
	refused := setUp.Submit("#set-up", "code", code, "password", "not the password").Shows("#secret", setUp.Text("#secret"))
	if codes := refused.Submit("#set-up", "code", code, "password", webtest.Password).Texts("#codes li"); len(codes) != 10 {
		t.Errorf("got the recovery codes %v", codes)
	}
	plain.Get(roster).Shows("body", "张三丰")
}

func TestTurningASecondFactorOffSignsTheLostPhoneOut(t *testing.T) {
	t.Parallel()
	for name, turnOff := range map[string]func(*webtest.Site, []string){
		"by its owner": func(site *webtest.Site, recovery []string) {
			computer := site.Visitor()
			givePassword(computer).Submit("main form", "code", recovery[0])
			computer.Get("/admin/account").Submit("#change", "code", recovery[1], "remove", "on").Says("main", "done.second_factor_removed")
			computer.Get("/admin/account").Says("main", "second_factor.set_up")
		},
		"by an administrator": func(site *webtest.Site, _ []string) {
			site.Administrator().Post("/admin/people/1/second-factor").Says("main", "done.second_factor_removed")
		},
		"by the operator": func(site *webtest.Site, _ []string) {
			token, err := site.Accounts.RecoveryToken(site.Ctx, access.Operator(), "guarded@example.com")
			site.Must(err)
			site.Visitor().Post("/admin/link/"+token, "password", webtest.Password).Is(http.StatusOK)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, recovery := guardedSite(t, apptest.Open(t, apptest.Stores{}))
			phone := site.Visitor()
			givePassword(phone).Submit("main form", "code", webtest.AuthenticatorCode(site.App)).IsAt("/admin")
			turnOff(site, recovery)
			phone.Get("/admin/people").IsAt("/admin/signin")
		})
	}
}
