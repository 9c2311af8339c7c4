package webhooks_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"daka/services"
	"daka/services/core/access"
	"daka/services/core/outbox"
	"daka/services/testkit/apptest"
)

func (r *receiver) wantFault(fault string) {
	r.app.T.Helper()
	if _, attempts := r.latest(); len(attempts) != 1 || attempts[0].Fault != fault {
		r.app.T.Fatalf("got attempts %+v, want one with the fault %q", attempts, fault)
	}
}

func TestLoopbackIsRefusedWhenConnectingUnlessAllowed(t *testing.T) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	partner := newReceiver(t, app, campaign, accept, outbox.ClaimCreated)
	emit(app, campaign, outbox.ClaimCreated, 1)
	app.Reopen(func(c *services.Config) { c.WebhookNetworks = nil })
	deliver(app)
	partner.wantCalls(0)
	partner.wantFault("private")
	_, err := app.Webhooks.Register(app.Ctx, access.Operator(), campaign.ID, partner.URL+"/again", outbox.ClaimCreated)
	apptest.Refused(t, err, "webhook_private_url")
}

func TestARedirectIsNotFollowed(t *testing.T) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	target := newReceiver(t, app, campaign, accept, outbox.ResultsFinal)
	moved := newReceiver(t, app, campaign, http.RedirectHandler(target.URL, http.StatusTemporaryRedirect).ServeHTTP, outbox.ClaimCreated)
	emit(app, campaign, outbox.ClaimCreated, 1)
	deliver(app)
	target.wantCalls(0)
	moved.wantFault("redirect")
}

func TestOnlyTheStartOfAReplyIsRead(t *testing.T) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	partner := newReceiver(t, app, campaign, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(strings.Repeat("a", 1<<16)))
		<-r.Context().Done()
	}, outbox.ClaimCreated)
	emit(app, campaign, outbox.ClaimCreated, 1)
	deliver(app)
	partner.wantFault("")
	if _, attempts := partner.latest(); len(attempts[0].Reply) != 500 {
		t.Errorf("kept %d bytes", len(attempts[0].Reply))
	}
}

func TestAFailureToConnectNamesItsCause(t *testing.T) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	hangingUp := newReceiver(t, app, campaign, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, outbox.DayClosed)
	selfSigned := httptest.NewTLSServer(http.HandlerFunc(accept))
	defer selfSigned.Close()
	id, err := app.Webhooks.Register(app.Ctx, access.Operator(), campaign.ID, selfSigned.URL, outbox.DayClosed)
	app.Must(err)
	emit(app, campaign, outbox.DayClosed, 1)
	deliver(app)
	hangingUp.wantFault("connection")
	(&receiver{app: app, campaignID: campaign.ID, id: id}).wantFault("certificate")
}
