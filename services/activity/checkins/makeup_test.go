package checkins_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/sheet"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

type latecomer struct {
	*apptest.App
	campaign *model.Campaign
	student  model.Student
}

func newLatecomer(app *apptest.App, settings campaigns.Form) latecomer {
	campaign := app.Campaign(settings)
	return latecomer{app, campaign, app.Consenting(app.Enrol(campaign, "一小,一班,1,张三\n")[0])}
}

func (l latecomer) makeUp(date string) error {
	return l.Checkins.MakeUp(l.Ctx, l.campaign, l.student, date)
}

func (l latecomer) entries(want int) []model.Entry {
	l.T.Helper()
	entries, err := l.DB.Entries(l.Ctx, l.student.ID)
	l.Must(err)
	if len(entries) != want {
		l.T.Fatalf("the ledger has %d entries, want %d", len(entries), want)
	}
	return entries
}

func TestMakeUpLandsOnSeptember16InEveryZone(t *testing.T) {
	t.Parallel()
	for _, zone := range []string{"Asia/Shanghai", "America/Los_Angeles", "Pacific/Kiritimati"} {
		t.Run(zone, func(t *testing.T) {
			app := apptest.Open(t, apptest.Stores{})
			app.Clock.Set("2026-09-18T23:30:00Z")
			l := newLatecomer(app, campaigns.Form{"start": "2026-09-01", "make_ups": "1", "zone": zone})
			l.Must(l.makeUp("2026-09-16"))
			entry := l.entries(1)[0]
			if l.campaign.Zone.String() != zone || entry.Day.String() != "2026-09-16" || entry.Source != model.FromMakeUp {
				t.Errorf("stored %+v in %s", entry, l.campaign.Zone)
			}
			export := l.CSV(func(out sheet.Writer) error {
				return l.CheckinFiles.Export(l.Ctx, access.Operator(), l.campaign, out, nil)
			})
			if want := "2026-09-16T00:00:00"; !strings.Contains(export, want) {
				t.Errorf("the export lacks %s: %s", want, export)
			}
		})
	}
}

func TestMakeUpRepairsTheRunAndItsBonus(t *testing.T) {
	t.Parallel()
	l := newLatecomer(apptest.Open(t, apptest.Stores{}),
		campaigns.Form{"start": "2026-12-07", "make_ups": "1", "bonus_every": "3", "bonus_credits": "5"})
	l.History(l.campaign, "一小,1,2026-12-07,10\n一小,1,2026-12-09,10\n")
	l.Settle()
	l.Must(l.makeUp("2026-12-08"))
	for period, want := range map[string]int64{"overall": 35, "2026-12-08": 10, "2026-12-09": 15} {
		if rows := l.Board(l.campaign, rankings.Students, period).Rows; len(rows) != 1 || rows[0].Score != want {
			t.Errorf("%s is %v, want %d", period, rows, want)
		}
	}
}

func TestMakeUpTakesOnlyRecentMissedDaysWithinTheAllowance(t *testing.T) {
	t.Parallel()
	l := newLatecomer(apptest.Open(t, apptest.Stores{}), campaigns.Form{"make_ups": "1", "excused": "2026-12-05"})
	for name, date := range map[string]string{
		"today": "2026-12-10", "tomorrow": "2026-12-11", "too long ago": "2026-12-02", "an excused day": "2026-12-05",
		"before the start": "2026-11-30", "no date": "", "not a date": "yesterday",
	} {
		t.Run(name, func(t *testing.T) { apptest.Refused(t, l.makeUp(date), "make_up_day") })
	}
	l.Case(t, "a day sent twice spends the allowance once", func(t *testing.T) {
		l.Must(l.makeUp("2026-12-03"))
		l.Must(l.makeUp("2026-12-03"))
		apptest.Refused(t, l.makeUp("2026-12-09"), "make_up_spent")
	})
	l.Case(t, "a void gives it back", func(*testing.T) {
		void := model.Entry{Entry: scoring.Entry{Day: l.entries(1)[0].Day, Kind: scoring.Void}, StudentID: l.student.ID}
		l.Must(l.DB.Write(l.Ctx, func(tx *store.Tx) error {
			_, err := ledger.Append(l.Ctx, tx, l.campaign.ID, l.Now(), ledger.Draft{Entry: void})
			return err
		}))
		l.Must(l.makeUp("2026-12-09"))
		l.entries(3)
	})
}

func TestMakeUpNeedsARunningCampaignThatAllowsIt(t *testing.T) {
	t.Parallel()
	l := newLatecomer(apptest.Open(t, apptest.Stores{}), nil)
	t.Run("make-ups are off", func(t *testing.T) {
		apptest.Refused(t, l.makeUp("2026-12-09"), "make_up_off")
	})
	l.Case(t, "the campaign has ended", func(t *testing.T) {
		l.campaign = l.Change(l.campaign, campaigns.Form{"make_ups": "3", "end": "2026-12-09"})
		apptest.Refused(t, l.makeUp("2026-12-09"), "make_up_closed")
	})
	l.Case(t, "the day is before the start", func(t *testing.T) {
		l.campaign = l.Change(l.campaign, campaigns.Form{"start": "2026-12-09", "end": "2026-12-31"})
		apptest.Refused(t, l.makeUp("2026-12-08"), "make_up_day")
	})
	t.Run("the student is disqualified", func(t *testing.T) {
		l.student.Disqualified = true
		apptest.Refused(t, l.makeUp("2026-12-09"), "disqualified")
	})
	l.entries(0)
}

func TestMakeUpsAtOnceKeepToTheAllowance(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		l := newLatecomer(app, campaigns.Form{"make_ups": "2"})
		var group sync.WaitGroup
		errs := make([]error, 28)
		for i := range errs {
			group.Go(func() { errs[i] = l.makeUp(fmt.Sprint("2026-12-0", 3+i%7)) })
		}
		group.Wait()
		for _, err := range errs {
			if err != nil {
				apptest.Refused(t, err, "make_up_spent")
			}
		}
		if entries := l.entries(2); entries[0].Day == entries[1].Day {
			t.Error("one day was made up twice")
		}
	})
}
