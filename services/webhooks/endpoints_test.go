package webhooks_test

import (
	"fmt"
	"strings"
	"testing"

	"daka/services/access"
	"daka/services/apptest"
	"daka/services/campaigns"
	"daka/services/store"
	"daka/services/webhooks"
)

// No job runs here, so no address is called.
func TestRegisteringRefusesBadInput(t *testing.T) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	register := func(address string, event webhooks.Event) error {
		_, err := app.Webhooks.Register(app.Ctx, access.Operator(), campaign.ID, address, event)
		return err
	}
	app.Must(register("https://partner.example/0", webhooks.DayClosed))
	for key, addresses := range map[string][]string{
		"webhook_bad_url": {
			"", "partner.example", "ftp://partner.example", "https://", "https://a.example:99999", "https://a.example/a b",
		},
		"webhook_url_password": {"https://name:word@partner.example"},
		"webhook_url_taken":    {" https://partner.example/0 "},
		"too_long":             {"https://partner.example/" + strings.Repeat("a", 500)},
	} {
		for _, address := range addresses {
			apptest.Refused(t, register(address, webhooks.DayClosed), key)
		}
	}
	apptest.Refused(t, register("https://partner.example/1", "no.such"), "webhook_no_events")
	for i := 1; i < 10; i++ {
		app.Must(register(fmt.Sprint("https://partner.example/", i), webhooks.DayClosed))
	}
	apptest.Refused(t, register("https://partner.example/10", webhooks.DayClosed), "webhook_too_many")
}

func TestAnEndpointIsReachedOnlyThroughItsCampaign(t *testing.T) {
	app := apptest.Open(t, apptest.Stores{})
	campaign, other := app.Campaign(nil), app.Campaign(campaigns.Form{"slug": "other"})
	partner, stranger := newReceiver(t, app, campaign, accept, webhooks.DayClosed), newReceiver(t, app, other, accept, webhooks.DayClosed)
	emit(app, campaign, webhooks.DayClosed, 1)
	delivery, _ := partner.latest()
	_, err := app.Webhooks.History(app.Ctx, access.Operator(), other.ID, partner.id, 1)
	apptest.Refused(t, err, "webhook_gone")
	apptest.Refused(t, app.Webhooks.Remove(app.Ctx, access.Operator(), other.ID, partner.id), "webhook_gone")
	apptest.Refused(t, app.Webhooks.Resend(app.Ctx, access.Operator(), other.ID, stranger.id, delivery.ID), "webhook_delivery_gone")
}

func TestRemovingAnEndpointFailsNoTransactionThatEmits(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		partner := newReceiver(t, app, campaign, accept, webhooks.ClaimCreated)
		removed := make(chan error, 1)
		app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
			go func() { removed <- app.Webhooks.Remove(app.Ctx, access.Operator(), campaign.ID, partner.id) }()
			for range 30 {
				app.Must(webhooks.Emit(app.Ctx, tx, campaign.ID, app.Now(), webhooks.ClaimCreated, nil))
			}
			return nil
		}))
		app.Must(<-removed)
		deliver(app)
		partner.wantCalls(0)
	})
}
