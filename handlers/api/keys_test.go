package api_test

import (
	"net/http"
	"testing"
	"time"

	"daka/services/core/campaigns"
	"daka/services/partner/partners"
	"daka/services/testkit/apptest"
)

func TestPartnerKeyFromCreationToRevocation(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		const keysPath = "/admin/campaigns/read/keys"
		p := newPartnerSite(t, app)
		admin := p.Administrator()
		p.Staff("coordinator@example.com", p.Zhang.SchoolID).Post(keysPath, "name", "Quiz").Is(http.StatusForbidden)
		token := admin.Post(keysPath, "name", "Quiz").Is(http.StatusOK).Text("#new-key")
		admin.Post(keysPath, "name", "Quiz").Is(http.StatusBadRequest).Says("#partner_name-error", "error.partner_name_taken")
		quiz := p.with("Authorization", "bearer "+token)
		p.App.Campaign(campaigns.Form{"slug": "other"})
		quiz.caller.Get("/api/v1/campaigns/other/daily-counts").Is(http.StatusForbidden)

		for range partners.CallBurst {
			quiz.get("/daily-counts").Is(http.StatusOK)
		}
		quiz.get("/daily-counts").Is(http.StatusTooManyRequests).HasHeader("Retry-After", "1")
		p.get("/daily-counts").Is(http.StatusOK)
		p.Clock.Advance(time.Second)
		quiz.get("/daily-counts").Is(http.StatusOK)

		admin.Get(keysPath).Hides(token).Submit(`form[action$="/revoke"]`).Says(".notice", "done.partner_key_revoked")
		for _, refused := range []partnerSite{quiz, p.as(p.Visitor()), p.as(admin)} {
			refused.post(partnerZhang).Is(http.StatusUnauthorized).HasHeader("WWW-Authenticate", `Bearer realm="daka"`)
		}
		p.WantEntries(p.Zhang, 0)
		admin.Get("/admin/audit").Hides(token).Says("main", "action.create_partner_key").Says("main", "action.revoke_partner_key")
	})
}
