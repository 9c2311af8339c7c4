package partners_test

import (
	"testing"

	"daka/services/core/access"
	"daka/services/core/ledger"
	"daka/services/partner/partners"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

// openPartner returns a partner of a campaign in which two classes each have a student with the number 1.
func openPartner(t *testing.T) (*apptest.App, partners.Partner) {
	app := apptest.Open(t, apptest.Stores{})
	campaign := app.Campaign(nil)
	app.Enrol(campaign, "一小,1班,1,张三\n一小,2班,1,李四\n一小,2班,2,王五\n")
	token, err := app.Partners.CreateKey(app.Ctx, access.Operator(), campaign.ID, "Invented app")
	app.Must(err)
	partner, err := app.Partners.Admit(app.Ctx, app.Latest(campaign), token)
	app.Must(err)
	return app, partner
}

func TestCheckInMatchesStudents(t *testing.T) {
	t.Parallel()
	app, partner := openPartner(t)
	accepted, unknown := partners.Result{Outcome: ledger.Accepted}, partners.Result{Outcome: ledger.UnknownStudent}
	for name, c := range map[string]struct {
		who  partners.Who
		want partners.Result
	}{
		"a unique number":   {who: partners.Who{School: "一小", Number: "2"}, want: accepted},
		"number and class":  {who: partners.Who{School: "一小", Class: "1班", Number: "1"}, want: accepted},
		"an unknown school": {who: partners.Who{School: "二小", Number: "2"}, want: unknown},
		"a malformed code":  {who: partners.Who{Code: "?"}, want: unknown},
		"a repeated number": {
			who: partners.Who{School: "一小", Number: "1"}, want: partners.Result{Outcome: ledger.UnknownStudent, Ambiguous: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			receipt, err := app.Partners.CheckIn(app.Ctx, partner, "", []partners.Item{{Who: c.who}})
			testenv.Must(t, err)
			if receipt.Results[0] != c.want {
				t.Errorf("got %+v, want %+v", receipt.Results[0], c.want)
			}
		})
	}
}

func TestAnIdempotencyKeyReplaysOnlyTheSameRequest(t *testing.T) {
	t.Parallel()
	app, partner := openPartner(t)
	items := []partners.Item{{Who: partners.Who{School: "一小", Number: "2"}}}
	for _, replayed := range []bool{false, true} {
		receipt, err := app.Partners.CheckIn(app.Ctx, partner, "first", items)
		app.Must(err)
		if receipt.Replayed != replayed || receipt.Results[0].Outcome != ledger.Accepted {
			t.Errorf("got %+v, want an accepted check-in with Replayed %t", receipt, replayed)
		}
	}
	items[0].Number = "1"
	_, err := app.Partners.CheckIn(app.Ctx, partner, "first", items)
	apptest.Refused(t, err, "partner_idempotency_key_reused")
}
