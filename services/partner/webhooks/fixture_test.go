package webhooks_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"daka/services"
	"daka/services/core/access"
	"daka/services/core/outbox"
	"daka/services/domain/model"
	"daka/services/partner/webhooks"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

func allowLoopback(c *services.Config) {
	c.WebhookNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

type call struct {
	header http.Header
	body   string
}

// receiver is a server on loopback that is registered as an endpoint.
type receiver struct {
	*httptest.Server
	app            *apptest.App
	campaignID, id int64
	mutex          sync.Mutex
	received       []call
}

func newReceiver(t *testing.T, app *apptest.App, campaign *model.Campaign, answer http.HandlerFunc, events ...outbox.Event) *receiver {
	r := &receiver{app: app, campaignID: campaign.ID}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mutex.Lock()
		r.received = append(r.received, call{request.Header, string(body)})
		r.mutex.Unlock()
		answer(w, request)
	}))
	t.Cleanup(r.Close)
	if app.Config.WebhookNetworks == nil {
		app.Reopen(allowLoopback)
	}
	var err error
	r.id, err = app.Webhooks.Register(app.Ctx, access.Operator(), campaign.ID, r.URL, events...)
	app.Must(err)
	return r
}

func accept(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }

func (r *receiver) calls() []call {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.received)
}

func (r *receiver) wantCalls(count int) []call {
	r.app.T.Helper()
	calls := r.calls()
	if len(calls) != count {
		r.app.T.Fatalf("the endpoint got %d calls, want %d", len(calls), count)
	}
	return calls
}

func (r *receiver) history() webhooks.History {
	history, err := r.app.Webhooks.History(r.app.Ctx, access.Operator(), r.campaignID, r.id, 1)
	r.app.Must(err)
	return history
}

// latest returns the latest delivery, and its attempts from the latest back.
func (r *receiver) latest() (model.Delivery, []model.DeliveryAttempt) {
	history := r.history()
	delivery := history.Deliveries.Items[0]
	return delivery, history.Attempts[delivery.ID]
}

func emit(app *apptest.App, campaign *model.Campaign, event outbox.Event, count int) {
	app.Must(app.DB.Write(app.Ctx, func(tx *store.Tx) error {
		for i := range count {
			app.Must(outbox.Emit(app.Ctx, tx, campaign.ID, app.Now(), event, map[string]int{"claim_id": i + 1}))
		}
		return nil
	}))
}

func deliver(app *apptest.App) { app.Must(app.Webhooks.Deliver(app.Ctx)) }

// together runs a job on several servers at once.
func together(t *testing.T, app *apptest.App, job func(*webhooks.Service) error) {
	var running sync.WaitGroup
	for _, node := range []*webhooks.Service{app.Webhooks, app.Another(t).Webhooks, app.Another(t).Webhooks} {
		running.Go(func() {
			if err := job(node); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
}
