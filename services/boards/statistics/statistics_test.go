package statistics_test

import (
	"fmt"
	"strings"
	"testing"

	"daka/services/boards/statistics"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// fixture has these check-ins in December, of which the 4th is excused. 丙 and 戊 have none.
//
//	一小 甲: 1 2 3 5 9    一小 乙: 2 (twice) 3 6    二小 丁: 9 10
type fixture struct {
	*apptest.App
	campaign *model.Campaign
	students []model.Student
}

func newFixture(app *apptest.App) fixture {
	campaign := app.Campaign(campaigns.Form{"excused": "2026-12-04"})
	students := app.Enrol(campaign, "一小,1班,0,甲\n一小,1班,1,乙\n一小,1班,2,丙\n二小,1班,3,丁\n三小,1班,4,戊\n")
	var rows strings.Builder
	for i, days := range [][]int{{1, 2, 3, 5, 9}, {2, 3, 6}, {}, {9, 10}} {
		for _, day := range days {
			fmt.Fprintf(&rows, "%s,%d,2026-12-%02d 08:0%d,10\n", students[i].School, i, day, i)
		}
	}
	app.History(campaign, rows.String()+"一小,1,2026-12-02 09:00,20\n")
	return fixture{app, campaign, students}
}

func (f fixture) appendOnDayTwo(student int, entry scoring.Entry) {
	entry.Day = f.campaign.First + 1
	draft := ledger.Draft{Entry: model.Entry{Entry: entry, StudentID: f.students[student].ID, MadeAt: f.Now().UnixMilli()}}
	f.Must(f.DB.Write(f.Ctx, func(tx *store.Tx) error {
		_, err := ledger.Append(f.Ctx, tx, f.campaign.ID, f.Now(), draft)
		return err
	}))
}

func (f fixture) want(form statistics.Form, want string) {
	f.T.Helper()
	r, err := f.Statistics.Report(f.Ctx, access.Operator(), f.campaign, form)
	f.Must(err)
	var idle []string
	for _, school := range r.NotStarted() {
		idle = append(idle, school.Name)
	}
	got := fmt.Sprintf("%d of %d made %d: %v runs %v idle %v", r.Participants, r.Enrolled, r.Checkins, r.PerDay, r.Runs, idle)
	if got != want {
		f.T.Fatalf("%v gives\n%s, want\n%s", form, got, want)
	}
}

func (f fixture) wantArrivals(form statistics.Form, want string) {
	f.T.Helper()
	arrivals, err := f.Statistics.Arrivals(f.Ctx, access.Operator(), f.campaign, form, 1)
	f.Must(err)
	var got string
	for _, arrival := range arrivals.Items {
		got += fmt.Sprint(arrival.Place, arrival.Name)
	}
	if got != want {
		f.T.Fatalf("%v gives arrivals %s, want %s", form, got, want)
	}
}

func TestFiguresMatchTheLedger(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		f := newFixture(app)
		_, err := f.Statistics.Report(f.Ctx, access.Operator(), f.campaign, nil)
		apptest.Refused(t, err, "boards_delayed")
		first := fmt.Sprint(f.students[0].SchoolID)
		f.want(statistics.Form{"school": first}, "2 of 3 made 8: [1 2 2 0 1 1 0 0 1 0] runs [0 1 0 1] idle []")

		f.Settle()
		f.want(nil, "3 of 5 made 10: [1 2 2 0 1 1 0 0 2 1] runs [0 2 0 1] idle [三小]")
		f.want(statistics.Form{"from": "2026-12-03", "to": "2026-12-06"}, "2 of 5 made 4: [2 0 1 1] runs [1 1] idle [二小 三小]")
		f.want(statistics.Form{"from": "2026-12-10"}, "1 of 5 made 1: [1] runs [1] idle [三小]")
		f.want(statistics.Form{"from": "2026-11-01", "to": "2026-12-01"}, "1 of 5 made 1: [1] runs [1] idle [二小 三小]")
		got := f.CSV(func(out sheet.Writer) error {
			return f.Statistics.Export(f.Ctx, access.Operator(), f.campaign, "participation", nil, out)
		})
		if !strings.HasSuffix(got, "checkins\n一小,,3,2,66.7,8\n二小,,1,1,100,2\n三小,,1,0,0,0\n") {
			t.Errorf("participation is %q", got)
		}
		f.Must(f.Statistics.CheckLedgerFitsWorkbook(f.Ctx, access.Operator(), f.campaign.ID))

		// The stored days count from the old first day until the rebuild.
		f.campaign = f.Change(f.campaign, campaigns.Form{"start": "2026-12-03"})
		_, err = f.Statistics.Report(f.Ctx, access.Operator(), f.campaign, nil)
		apptest.Refused(t, err, "boards_delayed")
		f.Settle()
		f.want(nil, "3 of 5 made 7: [2 0 1 1 0 0 2 1] runs [1 2] idle [三小]")
	})
}

func TestAStudentDayCountsOnceWhileAnAttemptStands(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		f := newFixture(app)
		f.Settle()
		second := statistics.Form{"day": "2026-12-02", "from": "2026-12-02", "to": "2026-12-02"}
		f.wantArrivals(second, "1甲2乙")
		f.want(second, "2 of 5 made 2: [2] runs [2] idle [二小 三小]")

		f.appendOnDayTwo(0, scoring.Entry{Kind: scoring.Void})
		f.appendOnDayTwo(1, scoring.Entry{Kind: scoring.Void}) // the second attempt stands
		f.appendOnDayTwo(4, scoring.Entry{Kind: scoring.Adjustment, Score: 5})
		f.Settle()
		f.wantArrivals(second, "1乙")
		f.want(second, "1 of 5 made 1: [1] runs [1] idle [二小 三小]")

		f.appendOnDayTwo(3, scoring.Entry{Kind: scoring.Attempt})
		f.appendOnDayTwo(0, scoring.Entry{Kind: scoring.Attempt})
		f.Settle()
		f.wantArrivals(second, "1乙2丁3甲")
		f.want(second, "3 of 5 made 3: [3] runs [3] idle [三小]")
		second["school"] = fmt.Sprint(f.students[0].SchoolID)
		f.wantArrivals(second, "1乙3甲")
	})
}
