package staff_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"

	"daka/handlers/webtest"
	"daka/services"
	"daka/services/testkit/apptest"
)

func TestWebhookFromRegisteringToRemoval(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	partner := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if calls.Add(1) == 1 {
			http.Error(w, "<b>busy</b>", http.StatusServiceUnavailable)
		}
	}))
	defer partner.Close()
	site := webtest.Serve(t, apptest.Open(t, apptest.Stores{}))
	site.Campaign(nil)
	admin := site.Administrator()
	const list, form = "/admin/campaigns/read/webhooks", `form[action$="/webhooks"]`

	refused := admin.Get(list).Says(".empty", "webhook.empty").Submit(form, "url", partner.URL+"/token123").Is(http.StatusBadRequest).
		Says("#webhook_url-error", "error.webhook_private_url").Says("#webhook_events-error", "error.webhook_no_events").
		Submit(form, "day.closed", "on").Is(http.StatusBadRequest)
	site.Restart(func(c *services.Config) { c.WebhookNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	page := refused.Submit(form).Is(http.StatusOK).Shows("#webhook-secret", "whsec_").Says("main", "webhook_event.day_closed").
		Omits("webhook_event.claim_created")
	secret := page.Text("#webhook-secret")

	page = page.Submit(`form[action$="/ping"]`).Says("#deliveries", "webhook_event.ping").Says("#deliveries", "webhook_state.pending")
	site.Must(site.Webhooks.Deliver(site.Ctx))
	admin.Get(list).Says(".list", "webhook.pending_count", "Number", "1").Hides(secret)
	admin.Get(page.Address).Shows("#deliveries", "HTTP 503", "<b>busy</b>").Says("#deliveries", "webhook_state.retrying").
		Submit("#deliveries form").Says(".notice", "done.webhook_queued")
	site.Must(site.Webhooks.Deliver(site.Ctx))
	admin.Get(page.Address).Says("#deliveries summary", "webhook_state.delivered").Shows("#deliveries", "HTTP 503", "HTTP 200").
		Submit(`form[action$="/remove"]`).Says(".empty", "webhook.empty")

	admin.Get(page.Address).Is(http.StatusNotFound)
	admin.Get("/admin/audit").Hides(secret, "token123").
		Says("main", "action.add_webhook").Says("main", "action.ping_webhook").Says("main", "action.resend_webhook").
		Says("main", "action.remove_webhook")
}

func TestStaffSeeThatAWebhookEndpointIsGone(t *testing.T) {
	t.Parallel()
	partner := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) }))
	defer partner.Close()
	f := webtest.NewFixture(t, nil)
	f.Restart(func(c *services.Config) { c.WebhookNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	admin := f.Administrator()
	page := admin.Post("/admin/campaigns/read/webhooks", "url", partner.URL, "day.closed", "on").Submit(`form[action$="/ping"]`)
	f.Must(f.Webhooks.Deliver(f.Ctx))
	admin.Get(page.Address).Says("#webhook-gone", "webhook.gone").Submit(`form[action$="/ping"]`).Hides("webhook-gone")
}
