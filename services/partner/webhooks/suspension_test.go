package webhooks_test

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"daka/services/core/access"
	"daka/services/core/outbox"
	"daka/services/testkit/apptest"
)

func TestAnEndpointThatIsGoneIsLeftAloneUntilStaffSendAgain(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		var status atomic.Int64
		campaign := app.Campaign(nil)
		partner := newReceiver(t, app, campaign, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) },
			outbox.ClaimCreated)
		other := newReceiver(t, app, campaign, accept, outbox.ClaimCreated)
		for i, answer := range []int64{http.StatusBadGateway, http.StatusGone, http.StatusOK} {
			status.Store(answer)
			emit(app, campaign, outbox.ClaimCreated, 1)
			deliver(app)
			if history := partner.history(); i > 0 && (!history.Gone || history.Pending != 0 || history.Failed != int64(i+1)) {
				t.Fatalf("after %d events: %+v", i+1, history.EndpointSummary)
			}
		}
		app.Clock.Advance(24 * time.Hour)
		app.Must(app.Another(t).Webhooks.Deliver(app.Ctx))
		partner.wantCalls(2)
		other.wantCalls(3)

		app.Must(app.Webhooks.ResendFailed(app.Ctx, access.Operator(), campaign.ID, partner.id))
		deliver(app)
		partner.wantCalls(5)
		if history := partner.history(); history.Gone || history.Pending+history.Failed != 0 {
			t.Errorf("after resending: %+v", history.EndpointSummary)
		}
	})
}

func TestRetryAfterPausesTheWholeEndpoint(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		var header atomic.Value
		campaign := app.Campaign(nil)
		partner := newReceiver(t, app, campaign, func(w http.ResponseWriter, _ *http.Request) {
			if text := header.Swap(""); text != "" {
				w.Header().Set("Retry-After", text.(string))
				w.WriteHeader(http.StatusTooManyRequests)
			}
		}, outbox.ClaimCreated)
		for _, c := range []struct {
			header string
			pause  time.Duration
		}{
			{app.Now().Add(2 * time.Hour).UTC().Format(http.TimeFormat), 2 * time.Hour},
			{"3600", time.Hour},
			{"99999999999999999999999", 12 * time.Hour},
			{"Fri, 31 Dec 9999 23:59:59 GMT", 12 * time.Hour},
			{"Thu, 01 Jan 2026 00:00:00 GMT", 0},
			{"-5", 0},
			{"soon", 0},
		} {
			before := len(partner.calls())
			header.Store(c.header)
			emit(app, campaign, outbox.ClaimCreated, 1)
			deliver(app)
			emit(app, campaign, outbox.ClaimCreated, 1)
			if later, _ := partner.latest(); later.DueAt != app.Now().Add(c.pause).UnixMilli() {
				t.Errorf("%s: staff are told that the next event is due at %v", c.header, time.UnixMilli(later.DueAt))
			}
			if c.pause > 0 {
				app.Clock.Advance(c.pause - time.Millisecond)
				deliver(app)
				partner.wantCalls(before + 1)
			} else {
				deliver(app)
				partner.wantCalls(before + 2)
			}
			app.Clock.Advance(time.Minute)
			deliver(app)
			partner.wantCalls(before + 3)
		}
	})
}
