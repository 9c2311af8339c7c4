package precompute_test

import (
	"context"
	"testing"

	"daka/services/core/precompute"
	"daka/services/domain/model"
	"daka/services/testkit/apptest"
)

func countChildren(_ context.Context, _ *model.Campaign, walk precompute.Walk) (int, error) {
	count := 0
	err := walk(func(school precompute.School) {
		for range school.Children {
			count++
		}
	})
	return count, err
}

func TestOnlyALargeCampaignWaitsForTheJob(t *testing.T) {
	t.Parallel()
	type answer struct {
		children        int
		missing, coming bool
	}
	for name, c := range map[string]struct {
		large     int64
		beforeJob answer
	}{
		"small": {large: 1000, beforeJob: answer{children: 2}},
		"large": {large: -1, beforeJob: answer{missing: true, coming: true}}, // even an empty ledger is this large
	} {
		t.Run(name, func(t *testing.T) {
			app := apptest.Open(t, apptest.Stores{})
			campaign := app.Campaign(nil)
			app.Enrol(campaign, "东湖小学,1,001,张三\n南沙小学,1,002,李四\n")
			service := &precompute.Service{DB: app.DB, Bulk: app.Bulk, Now: app.Now, Large: c.large}
			subject := precompute.Subject[int]{Service: service, Name: "children", Find: countChildren}
			expect := func(want answer) {
				t.Helper()
				children, age, err := subject.Latest(app.Ctx, app.Latest(campaign))
				app.Must(err)
				if got := (answer{children: children, missing: age.Missing(), coming: age.Coming}); got != want {
					t.Errorf("got %+v, want %+v", got, want)
				}
			}
			expect(c.beforeJob)
			app.Must(subject.PrepareWanted(app.Ctx))
			expect(answer{children: 2})
		})
	}
}
