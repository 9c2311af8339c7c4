package rosters_test

import (
	"testing"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/school/rosters"
	"daka/services/testkit/apptest"
)

func TestThePreviewSaysWhatFrozenOrFinalBoardsRefuse(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		final        bool
		row, refusal string
	}{
		"a new student while frozen":    {row: "一小,,1班,2,李四"},
		"a new school while frozen":     {row: "二小,西区,1班,1,李四"},
		"another district while frozen": {row: "一小,西区,1班,1,张三", refusal: "frozen"},
		"a new student when final":      {final: true, row: "一小,,1班,2,李四", refusal: "results_final"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.Open(t, apptest.Stores{})
			campaign := app.Campaign(campaigns.Form{"end": "2026-12-09"})
			app.Enrol(campaign, "一小,1班,1,张三\n")
			file := []byte("school,district,class,student_no,name\n" + test.row)
			before, err := app.Rosters.Plan(app.Ctx, access.Operator(), campaign.ID, file, rosters.ReadOptions{})
			app.Must(err)
			if test.final {
				app.Finalise(campaign)
			} else {
				app.Change(campaign, campaigns.Form{"publishing": "frozen", "frozen_at": "2026-12-09T12:00"})
			}
			plan, err := app.Rosters.Plan(app.Ctx, access.Operator(), campaign.ID, file, rosters.ReadOptions{})
			app.Must(err)
			if test.refusal == "" {
				app.Must(app.Rosters.Apply(app.Ctx, access.Operator(), plan, confirm.Anything(), nil))
				return
			}
			apptest.Refused(t, plan.Problems.Err(), test.refusal)
			apptest.Refused(t, app.Rosters.Apply(app.Ctx, access.Operator(), before, confirm.Anything(), nil), test.refusal)
		})
	}
}
