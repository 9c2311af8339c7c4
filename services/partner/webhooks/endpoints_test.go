package webhooks_test

import (
	"fmt"
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// No job runs here, so no address is called.
func TestRegisteringRefusesBadInput(t *testing.T) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	register := func(address string, event outbox.Event) error {
		_, err := app.Webhooks.Register(app.Ctx, access.Operator(), campaign.ID, address, event)
		return err
	}
	app.Must(register("https://partner.example/0", outbox.DayClosed))
	for key, addresses := range map[string][]string{
		"webhook_bad_url": {
			"", "partner.example", "ftp://partner.example", "https://", "https://a.example:99999", "https://a.example/a b",
		},
		"webhook_url_password": {"https://name:word@partner.example"},
		"webhook_url_taken":    {" https://partner.example/0 "},
		"too_long":             {"https://partner.example/" + strings.Repeat("a", 500)},
	} {
		t.Run(key, func(t *testing.T) {
			for _, address := range addresses {
				apptest.Refused(t, register(address, outbox.DayClosed), key)
			}
		})
	}
	t.Run("an unknown event", func(t *testing.T) {
		apptest.Refused(t, register("https://partner.example/1", "no.such"), "webhook_no_events")
	})
	app.Case(t, "an eleventh endpoint", func(t *testing.T) {
		for i := 1; i < 10; i++ {
			app.Must(register(fmt.Sprint("https://partner.example/", i), outbox.DayClosed))
		}
		apptest.Refused(t, register("https://partner.example/10", outbox.DayClosed), "webhook_too_many")
	})
}

func TestAnEndpointIsReachedOnlyThroughItsCampaign(t *testing.T) {
	app := apptest.Open(t, apptest.Stores{})
	campaign, other := app.Campaign(nil), app.Campaign(campaigns.Form{"slug": "other"})
	partner, stranger := newReceiver(t, app, campaign, accept, outbox.DayClosed), newReceiver(t, app, other, accept, outbox.DayClosed)
	emit(app, campaign, outbox.DayClosed, 1)
	delivery, _ := partner.latest()
	_, err := app.Webhooks.History(app.Ctx, access.Operator(), other.ID, partner.id, 1)
	apptest.Refused(t, err, "webhook_gone")
	apptest.Refused(t, app.Webhooks.Remove(app.Ctx, access.Operator(), other.ID, partner.id), "webhook_gone")
	apptest.Refused(t, app.Webhooks.Resend(app.Ctx, access.Operator(), other.ID, stranger.id, delivery.ID), "webhook_delivery_gone")
}

func TestRemovingAnEndpointFailsNoTransactionThatEmits(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		partner := newReceiver(t, app, campaign, accept, outbox.ClaimCreated)
		removed := make(chan error, 1)
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
			go func() { removed <- app.Webhooks.Remove(app.Ctx, access.Operator(), campaign.ID, partner.id) }()
			for range 30 {
				app.Must(outbox.Emit(app.Ctx, tx, campaign.ID, app.Now(), outbox.ClaimCreated, nil))
			}
			return nil
		}))
		app.Must(<-removed)
		deliver(app)
		partner.wantCalls(0)
	})
}
