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

	refused := admin.Get(list).Shows(".empty", "no endpoints").Submit(form, "url", partner.URL+"/token123").Is(http.StatusBadRequest).
		Shows("#webhook_url-error", "isn't public").Shows("#webhook_events-error", "at least one").
		Submit(form, "day.closed", "on").Is(http.StatusBadRequest)
	site.Restart(func(c *services.Config) { c.WebhookNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	page := refused.Submit(form).Is(http.StatusOK).Shows("#webhook-secret", "whsec_").Shows("main", "Day closed").Hides("Reward claimed")
	secret := page.Text("#webhook-secret")

	page = page.Submit(`form[action$="/ping"]`).Shows("#deliveries", "Test event", "Waiting")
	site.Must(site.Webhooks.Deliver(site.Ctx))
	admin.Get(list).Shows(".list", "1 waiting").Hides(secret)
	admin.Get(page.Address).Shows("#deliveries", "Will retry", "HTTP 503", "<b>busy</b>").
		Submit("#deliveries form").Shows(".notice", "Queued")
	site.Must(site.Webhooks.Deliver(site.Ctx))
	admin.Get(page.Address).Shows("#deliveries summary", "Delivered").Shows("#deliveries", "HTTP 503", "HTTP 200").
		Submit(`form[action$="/remove"]`).Shows(".empty", "no endpoints")

	admin.Get(page.Address).Is(http.StatusNotFound)
	admin.Get("/admin/audit").Hides(secret, "token123").
		Shows("main", "Added a webhook endpoint", "Sent a test event", "Resent a webhook", "Removed a webhook endpoint")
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
	admin.Get(page.Address).Shows("#webhook-gone", "410 Gone").Submit(`form[action$="/ping"]`).Hides("webhook-gone")
}
