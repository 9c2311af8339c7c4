package readers_test

import (
	"testing"
	"time"

	"daka/services/core/access"
	"daka/services/testkit/apptest"
)

func TestAReadersLinkWorksOnceWithinTwoMinutes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		wait          time.Duration
		used, revoked bool
		works         bool
	}{
		"just in time":    {wait: 119 * time.Second, works: true},
		"too late":        {wait: 2 * time.Minute},
		"already used":    {used: true},
		"its key revoked": {revoked: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.Open(t, apptest.Stores{})
			campaign := app.Campaign(nil)
			key, err := app.Partners.CreateKey(app.Ctx, access.Operator(), campaign.ID, "Invented app")
			app.Must(err)
			partner, err := app.Partners.AdmitForReader(app.Ctx, campaign, key)
			app.Must(err)
			token, _, err := app.Readers.Issue(partner, "reader-1")
			app.Must(err)

			app.Clock.Advance(c.wait)
			if c.used {
				_, err := app.Readers.Arrive(app.Ctx, token)
				app.Must(err)
			}
			if c.revoked {
				app.Must(app.Partners.RevokeKey(app.Ctx, access.Operator(), campaign.ID, partner.Key().ID))
			}
			arrival, err := app.Readers.Arrive(app.Ctx, token)
			if !c.works {
				apptest.Refused(t, err, "reader_link_gone")
				return
			}
			app.Must(err)
			if arrival.ID != "reader-1" || arrival.CampaignID != campaign.ID {
				t.Errorf("got %+v", arrival)
			}
		})
	}
}
