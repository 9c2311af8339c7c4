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
		app.Case(t, "nothing is sent after a 410", func(t *testing.T) {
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
		})
		app.Case(t, "sending again revives it", func(t *testing.T) {
			app.Must(app.Webhooks.ResendFailed(app.Ctx, access.Operator(), campaign.ID, partner.id))
			deliver(app)
			partner.wantCalls(5)
			if history := partner.history(); history.Gone || history.Pending+history.Failed != 0 {
				t.Errorf("after resending: %+v", history.EndpointSummary)
			}
		})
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
			name, header string
			pause        time.Duration
		}{
			{name: "a date", header: app.Now().Add(2 * time.Hour).UTC().Format(http.TimeFormat), pause: 2 * time.Hour},
			{name: "seconds", header: "3600", pause: time.Hour},
			{name: "too many seconds", header: "99999999999999999999999", pause: 12 * time.Hour},
			{name: "a distant date", header: "Fri, 31 Dec 9999 23:59:59 GMT", pause: 12 * time.Hour},
			{name: "a past date", header: "Thu, 01 Jan 2026 00:00:00 GMT"},
			{name: "negative seconds", header: "-5"},
			{name: "neither", header: "soon"},
		} {
			app.Case(t, c.name, func(t *testing.T) {
				before := len(partner.calls())
				header.Store(c.header)
				emit(app, campaign, outbox.ClaimCreated, 1)
				deliver(app)
				emit(app, campaign, outbox.ClaimCreated, 1)
				if later, _ := partner.latest(); later.DueAt != app.Now().Add(c.pause).UnixMilli() {
					t.Errorf("staff are told that the next event is due at %v", time.UnixMilli(later.DueAt))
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
			})
		}
	})
}
