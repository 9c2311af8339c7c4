package audit_test

import (
	"testing"
	"time"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/testkit/apptest"
)

func TestReadFiltersTheLog(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	app.Campaign(nil)
	app.Clock.Advance(12 * time.Hour) // to midnight in the campaign's zone, while it is still 10 December in UTC
	app.Campaign(campaigns.Form{"slug": "run"})
	for name, c := range map[string]struct {
		form    map[string]string
		lines   int
		refusal string
	}{
		"no filter":           {lines: 2},
		"one campaign":        {form: map[string]string{"campaign": "run"}, lines: 1},
		"up to a day":         {form: map[string]string{"to": "2026-12-10"}, lines: 1},
		"from a day":          {form: map[string]string{"from": "2026-12-11"}, lines: 1},
		"another actor":       {form: map[string]string{"actor": "nobody@example.com"}},
		"an unknown campaign": {form: map[string]string{"campaign": "none"}, refusal: "no_campaign"},
		"dates reversed":      {form: map[string]string{"from": "2026-12-11", "to": "2026-12-10"}, refusal: "end_before_start"},
		"a bad student ID":    {form: map[string]string{"student_id": "0"}, refusal: "no_student"},
	} {
		t.Run(name, func(t *testing.T) {
			log, err := app.Audit.Read(app.Ctx, access.Operator(), c.form, 1)
			if c.refusal != "" {
				apptest.Refused(t, err, c.refusal)
			} else if err != nil {
				t.Fatal(err)
			}
			if len(log.Items) != c.lines || len(log.Campaigns) != 2 {
				t.Errorf("got %d lines and %d campaigns, want %d and 2", len(log.Items), len(log.Campaigns), c.lines)
			}
		})
	}
}
