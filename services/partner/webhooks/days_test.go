package webhooks_test

import (
	"fmt"
	"slices"
	"testing"

	"daka/services/core/campaigns"
	"daka/services/core/outbox"
	"daka/services/partner/webhooks"
	"daka/services/testkit/apptest"
)

func TestEachDayAfterRegisteringClosesOnceEvenAfterDowntime(t *testing.T) {
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(campaigns.Form{"end": "2026-12-12"})
		app.Enrol(campaign, "东湖小学,1班,1,陈晓彤\n东湖小学,1班,2,李明\n南沙小学,1班,3,王芳")
		app.History(campaign, "东湖小学,1,2026-12-09 08:00,0\n东湖小学,1,2026-12-10 08:00,0\n东湖小学,1,2026-12-10 09:00,5\n"+
			"东湖小学,2,2026-12-10 08:00,0\n南沙小学,3,2026-12-10 08:00,0")
		partner := newReceiver(t, app, campaign, accept, outbox.DayClosed)
		uninterested := newReceiver(t, app, campaign, accept, outbox.ClaimCreated)
		for _, c := range []struct {
			name, now string
			calls     int
		}{
			{name: "not before midnight", now: "10T23:59:59"},
			{name: "nor just after it", now: "11T00:00:30"},
			{name: "a minute after it", now: "11T00:01:00", calls: 1},
			{name: "only once", now: "11T09:00:00", calls: 1},
			{name: "each missed day up to the last", now: "20T09:00:00", calls: 3},
		} {
			app.Case(t, c.name, func(t *testing.T) {
				app.Clock.Set("2026-12-" + c.now + "+08:00")
				together(t, app, func(node *webhooks.Service) error { return node.CloseDays(app.Ctx) })
				deliver(app)
				partner.wantCalls(c.calls)
			})
		}
		uninterested.wantCalls(0)
		const format = `{"type":"day.closed","timestamp":"%[1]sT16:00:00Z","campaign":"read","data":{"day":"%[1]s",%s}}`
		for day, totals := range map[string]string{
			"2026-12-10": `"checkins":3,"schools":2`, "2026-12-11": `"checkins":0,"schools":0`, "2026-12-12": `"checkins":0,"schools":0`,
		} {
			t.Run("the totals of "+day, func(t *testing.T) {
				want := fmt.Sprintf(format, day, totals)
				if !slices.ContainsFunc(partner.calls(), func(c call) bool { return c.body == want }) {
					t.Errorf("want %s among %v", want, partner.calls())
				}
			})
		}
	})
}
