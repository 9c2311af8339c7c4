package webhooks_test

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/partner/webhooks"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func TestACommittedEventIsSignedAndSentToThoseWhoAsked(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		partner := newReceiver(t, app, campaign, accept, outbox.ClaimCreated)
		uninterested := newReceiver(t, app, campaign, accept, outbox.ResultsFinal)
		stranger := newReceiver(t, app, app.Campaign(campaigns.Form{"slug": "other"}), accept, outbox.ClaimCreated)
		_ = app.DB.Write(app.Ctx, func(tx *store.Tx) error {
			app.Must(outbox.Emit(app.Ctx, tx, campaign.ID, app.Now(), outbox.ClaimCreated, nil))
			return errors.New("rolled back")
		})
		emit(app, campaign, outbox.ClaimCreated, 1)
		deliver(app)
		app.Clock.Advance(time.Hour)
		deliver(app)

		app.Case(t, "others get nothing", func(*testing.T) {
			uninterested.wantCalls(0)
			stranger.wantCalls(0)
		})
		got := partner.wantCalls(1)[0]
		t.Run("the body holds the event", func(t *testing.T) {
			if got.body != `{"type":"claim.created","timestamp":"2026-12-10T04:00:00Z","campaign":"read","data":{"claim_id":1}}` {
				t.Errorf("got %s", got.body)
			}
		})
		app.Case(t, "only the endpoint's own secret verifies it", func(t *testing.T) {
			for _, r := range []*receiver{partner, uninterested} {
				verifier, err := standardwebhooks.NewWebhook(r.history().Secret)
				app.Must(err)
				if err := verifier.VerifyIgnoringTimestamp([]byte(got.body), got.header); (err == nil) != (r == partner) {
					t.Errorf("verifying with the secret of endpoint %d: %v", r.id, err)
				}
			}
		})
	})
}

func TestRetriesBackOffAcrossARestartUpToTheLimit(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		var mended atomic.Bool
		campaign := app.Campaign(nil)
		partner := newReceiver(t, app, campaign, func(w http.ResponseWriter, _ *http.Request) {
			if !mended.Load() {
				http.Error(w, "down\x00\xff", http.StatusServiceUnavailable)
			}
		}, outbox.ClaimCreated)
		emit(app, campaign, outbox.ClaimCreated, 1)
		deliver(app)
		restarted := app.Another(t).Webhooks
		app.Case(t, "each wait is three times the last, up to twelve hours", func(t *testing.T) {
			for attempts, usual := 1, 30*time.Second; attempts < webhooks.MaxAttempts; attempts, usual = attempts+1, min(3*usual, 12*time.Hour) {
				delivery, _ := partner.latest()
				wait := time.UnixMilli(delivery.DueAt).Sub(app.Now())
				if wait < usual*8/10 || wait > usual*12/10 {
					t.Fatalf("waits %s after %d attempts, want about %s", wait, attempts, usual)
				}
				app.Clock.Advance(wait - time.Millisecond)
				app.Must(restarted.Deliver(app.Ctx))
				partner.wantCalls(attempts)
				app.Clock.Advance(time.Millisecond)
				app.Must(restarted.Deliver(app.Ctx))
			}
		})
		app.Case(t, "the last attempt ends the delivery", func(t *testing.T) {
			app.Clock.Advance(48 * time.Hour)
			deliver(app)
			delivery, attempts := partner.latest()
			if delivery.State != model.DeliveryFailed || len(attempts) != webhooks.MaxAttempts || attempts[0].Reply != "down\uFFFD\n" {
				t.Fatalf("got %+v after %+v", delivery, attempts)
			}
		})
		app.Case(t, "staff send it again under the same id", func(t *testing.T) {
			mended.Store(true)
			app.Must(app.Webhooks.ResendFailed(app.Ctx, access.Operator(), campaign.ID, partner.id))
			deliver(app)
			calls := partner.wantCalls(webhooks.MaxAttempts + 1)
			first, last := calls[0].header, calls[webhooks.MaxAttempts].header
			if first.Get("Webhook-Id") != last.Get("Webhook-Id") || first.Get("Webhook-Timestamp") == last.Get("Webhook-Timestamp") {
				t.Errorf("want one id and a new timestamp, got %v and then %v", first, last)
			}
			if delivery, _ := partner.latest(); delivery.State != model.DeliveryDelivered {
				t.Errorf("after resending: %+v", delivery)
			}
		})
	})
}

func TestSeveralServersSendEachEventOnce(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		partner := newReceiver(t, app, campaign, accept, outbox.ClaimCreated)
		emit(app, campaign, outbox.ClaimCreated, 40)
		together(t, app, func(node *webhooks.Service) error { return node.Deliver(app.Ctx) })
		ids := map[string]bool{}
		for _, call := range partner.wantCalls(40) {
			ids[call.header.Get("Webhook-Id")] = true
		}
		if len(ids) != 40 {
			t.Errorf("got %d different events", len(ids))
		}
	})
}

func TestASlowEndpointHoldsUpNoOtherAndAStoppedServersLeaseRunsOut(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		var mended atomic.Bool
		campaign := app.Campaign(nil)
		slow := newReceiver(t, app, campaign, func(_ http.ResponseWriter, r *http.Request) {
			if !mended.Load() {
				<-r.Context().Done()
			}
		}, outbox.ClaimCreated)
		quick := newReceiver(t, app, campaign, accept, outbox.ResultsFinal)
		emit(app, campaign, outbox.ClaimCreated, 6)
		ctx, stop := context.WithCancel(app.Ctx)
		defer stop()
		stopped := make(chan error, 1)
		go func() { stopped <- app.Webhooks.Deliver(ctx) }()
		app.Case(t, "the quick endpoint is called while the slow one hangs", func(t *testing.T) {
			testenv.Eventually(t, "the slow endpoint is called", func() bool { return len(slow.calls()) >= 4 })
			emit(app, campaign, outbox.ResultsFinal, 1)
			testenv.Eventually(t, "the quick endpoint is called", func() bool { return len(quick.calls()) == 1 })
			stop()
			if err := <-stopped; err != nil && !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
			slow.wantCalls(4)
		})
		app.Case(t, "the stopped server's deliveries are sent once their lease ends", func(t *testing.T) {
			mended.Store(true)
			deliver(app)
			slow.wantCalls(6)
			app.Clock.Advance(time.Minute)
			deliver(app)
			slow.wantCalls(10)
			if pending := slow.history().Pending; pending != 0 {
				t.Errorf("%d are still pending", pending)
			}
		})
	})
}

func TestARunNearItsTimeLimitLeavesTheRestToTheNext(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	partner := newReceiver(t, app, campaign, accept, outbox.ClaimCreated)
	emit(app, campaign, outbox.ClaimCreated, 6)
	ctx, cancel := context.WithTimeout(app.Ctx, time.Minute)
	defer cancel()
	app.Must(app.Webhooks.Deliver(ctx))
	partner.wantCalls(4)
	deliver(app)
	partner.wantCalls(6)
}

func TestAnOvertakenSenderLeavesTheStateAlone(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		var calls atomic.Int32
		app.Reopen(allowLoopback)
		other := app.Another(t).Webhooks
		partner := newReceiver(t, app, campaign, func(w http.ResponseWriter, _ *http.Request) {
			if calls.Add(1) == 1 {
				app.Clock.Advance(time.Minute)
				if err := other.Deliver(app.Ctx); err != nil {
					t.Error(err)
				}
				w.WriteHeader(http.StatusBadGateway)
			}
		}, outbox.ClaimCreated)
		emit(app, campaign, outbox.ClaimCreated, 1)
		deliver(app)
		if delivery, attempts := partner.latest(); delivery.State != model.DeliveryDelivered || len(attempts) != 2 {
			t.Errorf("got %+v after %+v", delivery, attempts)
		}
	})
}

func TestSweepingKeepsWhatIsPendingOrRecent(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		partner := newReceiver(t, app, campaign, accept, outbox.ClaimCreated)
		emit(app, campaign, outbox.ClaimCreated, 1)
		deliver(app)
		old, _ := partner.latest()
		emit(app, campaign, outbox.ClaimCreated, 1)
		for _, c := range []struct {
			name           string
			wait           time.Duration
			kept, attempts int
		}{
			{name: "just before its time", wait: model.DeliveryLife - time.Second, kept: 2, attempts: 1},
			{name: "at its time", wait: time.Second, kept: 1},
		} {
			app.Case(t, c.name, func(t *testing.T) {
				app.Clock.Advance(c.wait)
				app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error { return tx.Sweep(app.Ctx, app.Now()) }))
				attempts, err := app.DB.DeliveryAttempts(app.Ctx, []int64{old.ID})
				app.Must(err)
				if kept := partner.history().Deliveries.Items; len(kept) != c.kept || len(attempts) != c.attempts {
					t.Errorf("got %d deliveries and %d attempts, want %+v", len(kept), len(attempts), c)
				}
			})
		}
	})
}
