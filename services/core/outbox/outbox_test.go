package outbox_test

import (
	"errors"
	"testing"

	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func TestAnEventIsQueuedOnlyIfWantedAndCommitted(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		event    outbox.Event
		rollback error
		want     int64
	}{
		"wanted":      {event: outbox.DayClosed, want: 1},
		"not wanted":  {event: outbox.ClaimCreated},
		"rolled back": {event: outbox.DayClosed, rollback: errors.New("refused")},
	} {
		t.Run(name, func(t *testing.T) {
			app := apptest.Open(t, apptest.Stores{})
			campaign := app.Campaign(nil)
			app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
				_, err := tx.AddEndpoint(app.Ctx, model.Endpoint{CampaignID: campaign.ID, URL: "http://127.0.0.1/", Events: "day.closed"})
				return err
			}))
			err := app.DB.Write(app.Ctx, func(tx *store.Tx) error {
				if err := outbox.Emit(app.Ctx, tx, campaign.ID, app.Now(), c.event, struct{}{}); err != nil {
					return err
				}
				return c.rollback
			})
			if !errors.Is(err, c.rollback) {
				t.Fatalf("got error %v, want %v", err, c.rollback)
			}
			endpoints, err := app.DB.EndpointSummaries(app.Ctx, campaign.ID)
			app.Must(err)
			if got := endpoints[0].Pending; got != c.want {
				t.Errorf("%d deliveries are queued, want %d", got, c.want)
			}
		})
	}
}
