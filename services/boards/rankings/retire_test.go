package rankings_test

import (
	"fmt"
	"slices"
	"testing"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/testkit/apptest"
)

func finalised(app *apptest.App) (*model.Campaign, []model.Student) {
	campaign, students := lastSunday(app, campaigns.Form{"end": "2026-05-31", "min_enrolment": "1"})
	app.Clock.Set("2026-06-02T12:00:00+08:00")
	app.Finalise(campaign)
	app.Settle()
	return app.Latest(campaign), students
}

func expectFinalDifferences(app *apptest.App, campaign *model.Campaign, want ...string) {
	app.T.Helper()
	report, err := app.BoardUpdater.VerifyResults(app.Ctx, campaign.ID)
	app.Must(err)
	if !slices.Equal(report.Differences, want) || len(report.Compared) == 0 {
		app.T.Fatalf("verify reports %q, want the differences %q", report, want)
	}
}

func TestAFinalCampaignLeavesRedisAloneUntilItIsReopened(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{Redis: true})
	app.Campaign(campaigns.Form{"slug": "other"})
	app.Settle()
	client, _ := ownKeys(t, app, "*")
	campaign, _ := finalised(app)
	if keys := client.Keys(app.Ctx, fmt.Sprintf("daka:{%s:%d}*", app.Installation.ID, campaign.ID)).Val(); len(keys) > 0 {
		t.Errorf("Redis still has %v", keys)
	}
	if state := boardState(app, campaign); state.Snapshots != 0 {
		t.Errorf("the snapshots are still there: %+v", state)
	}
	expectRows(app, campaign, rankings.Participation, "overall", "东湖小学10000 南沙小学5000")
	report, err := app.Statistics.Report(app.Ctx, access.Operator(), campaign, nil)
	if err != nil || !slices.Equal(report.PerDay, []int64{3, 2}) {
		t.Errorf("the statistics are %v, %v", report.PerDay, err)
	}

	app.Must(app.Results.Reopen(app.Ctx, access.Operator(), campaign.ID, "申诉"))
	expectRows(app, campaign, rankings.Students, "2026-05-30", "12 11 10")
	expectDifferences(app, campaign)
}

func TestVerifyChecksTheFinalResults(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, students := finalised(app)
		expectFinalDifferences(app, campaign)
		app.Must(app.Students.Delete(app.Ctx, students[0], true))
		expectFinalDifferences(app, campaign)
		report, err := app.Statistics.Report(app.Ctx, access.Operator(), app.Latest(campaign), nil)
		if err != nil || !slices.Equal(report.PerDay, []int64{2, 1}) {
			t.Errorf("after a deletion, the statistics are %v, %v", report.PerDay, err)
		}

		appendEntry(app, campaign, students[1].ID, scoring.Entry{Day: campaign.Last, Kind: scoring.Adjustment, Score: 1})
		const unexplained = ": more differs from the ledger than deletions explain"
		expectFinalDifferences(app, campaign, "final results: wrong placing of student 2 on students",
			"final results of overall"+unexplained, "final results of 2026-05-31"+unexplained,
			"final results of 2026-W22"+unexplained, "final results of 2026-05"+unexplained)

		app.Must(app.Results.Purge(app.Ctx, access.Operator(), campaign.ID, "read"))
		app.Must(app.Results.FinishPurges(app.Ctx))
		expectFinalDifferences(app, campaign)
		expectRows(app, campaign, rankings.Participation, "2026-05-31", "东湖小学10000")
		expectRows(app, campaign, rankings.Students, "overall", "")
	})
}
