package webhooks_test

import (
	"strings"
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/testkit/apptest"
)

func TestConfirmingAndReopeningResultsAreAnnounced(t *testing.T) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(campaigns.Form{"start": "2026-12-09", "end": "2026-12-09"})
	app.Enrol(campaign, "东湖小学,1班,1,陈晓彤\n东湖小学,1班,2,李明")
	app.History(campaign, "东湖小学,1,2026-12-09 08:00,10")
	partner := newReceiver(t, app, campaign, accept, outbox.ResultsFinal, outbox.ResultsReopened)
	app.Finalise(campaign)
	deliver(app)
	app.Must(app.Results.Reopen(app.Ctx, access.Operator(), campaign.ID, "漏记一次打卡"))
	deliver(app)
	for i, want := range [][2]string{
		{"results.final", `"data":{"finishers":1,"results_id":1,"winners":0}`},
		{"results.reopened", `"data":{"results_id":1}`},
	} {
		app.Case(t, want[0], func(t *testing.T) {
			if body := partner.wantCalls(2)[i].body; !strings.Contains(body, want[0]) || !strings.Contains(body, want[1]) {
				t.Errorf("got %s, want %v", body, want)
			}
		})
	}
}
