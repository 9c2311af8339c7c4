package checkins_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"daka/services/activity/checkins"
	"daka/services/boards/rankings"
	"daka/services/core/campaigns"
	"daka/services/core/ledger"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/testkit/apptest"
)

type tapper struct {
	*apptest.App
	campaign *model.Campaign
	student  model.Student
}

func newTapper(app *apptest.App, settings campaigns.Form) tapper {
	campaign := app.Campaign(settings)
	return tapper{app, campaign, app.Consenting(app.Enrol(campaign, "东湖小学,1,001,张三\n")[0])}
}

func (s tapper) tapAt(at string, want ledger.Outcome) {
	s.T.Helper()
	s.Clock.Set(at)
	if got, err := s.Checkins.Tap(s.Ctx, s.campaign, s.student); err != nil || got != want {
		s.T.Fatalf("at %s: got %q, %v; want %q", at, got, err, want)
	}
}

func (s tapper) expect(entries int, overall int64) {
	s.T.Helper()
	stored, err := s.DB.Entries(s.Ctx, s.student.ID)
	s.Must(err)
	rows := s.Board(s.campaign, rankings.Students, "overall").Rows
	if len(stored) != entries || len(rows) != 1 || rows[0].Score != overall {
		s.T.Fatalf("got %d entries and rows %+v, want %d and a score of %d", len(stored), rows, entries, overall)
	}
}

// tapTogether taps for all students at once, through two instances, and counts the outcomes.
func tapTogether(t *testing.T, app *apptest.App, campaign *model.Campaign, students []model.Student) map[ledger.Outcome]int {
	instances := []*apptest.App{app, app.Another(t)}
	outcomes := make([]ledger.Outcome, len(students))
	var group sync.WaitGroup
	start := make(chan struct{})
	for i, student := range students {
		group.Go(func() {
			<-start
			var err error
			if outcomes[i], err = instances[i%2].Checkins.Tap(app.Ctx, campaign, student); err != nil {
				t.Error(err)
			}
		})
	}
	close(start)
	group.Wait()
	counts := map[ledger.Outcome]int{}
	for _, outcome := range outcomes {
		counts[outcome]++
	}
	return counts
}

func TestTapYesterdayThenToday(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		s := newTapper(app, nil)
		s.tapAt("2026-12-10T23:59:59+08:00", ledger.Accepted)
		s.tapAt("2026-12-11T00:00:00+08:00", ledger.Accepted)
		s.tapAt("2026-12-11T23:59:59+08:00", ledger.Already)
		s.expect(2, 20)
	})
}

func TestTapFiftyTimesAtOnceStoresOneEntry(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s := newTapper(app, nil)
		counts := tapTogether(t, app, s.campaign, slices.Repeat([]model.Student{s.student}, 50))
		if counts[ledger.Accepted] != 1 || counts[ledger.Already] != 49 {
			t.Errorf("got %v", counts)
		}
		s.expect(1, 10)
	})
}

func TestTapsAtOnceGetArrivalNumbersWithoutGapOrRepeat(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign := app.Campaign(nil)
		var roster strings.Builder
		var want, got []int
		for number := 1; number <= 20; number++ {
			fmt.Fprintf(&roster, "东湖小学,1,%d,张三\n", number)
			want = append(want, number)
		}
		students := app.Enrol(campaign, roster.String())
		for i := range students {
			students[i] = app.Consenting(students[i])
		}
		tapTogether(t, app, campaign, slices.Concat(students, students[1:]))
		for _, student := range students {
			entries, err := app.DB.Entries(app.Ctx, student.ID)
			app.Must(err)
			for _, entry := range entries {
				got = append(got, entry.Arrival)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("got arrival numbers %v", got)
		}
		if report, err := app.BoardUpdater.VerifyLedger(app.Ctx, campaign.ID); err != nil || len(report.Differences) > 0 {
			t.Errorf("verify gave %q, %v", report.Differences, err)
		}
	})
}

func TestTapAtBothHalfPastOnesWhenSummerTimeEnds(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		s := newTapper(app, campaigns.Form{
			"zone": "America/New_York", "start": "2026-10-31", "bonus_every": "3", "bonus_credits": "5",
		})
		s.tapAt("2026-10-31T01:30:00-04:00", ledger.Accepted)
		s.tapAt("2026-11-01T01:30:00-04:00", ledger.Accepted)
		s.tapAt("2026-11-01T01:30:00-05:00", ledger.Already)
		s.tapAt("2026-11-01T23:30:00-05:00", ledger.Already)
		s.tapAt("2026-11-02T01:30:00-05:00", ledger.Accepted)
		s.expect(3, 35)
	})
}

func TestTapAgainAfterAVoid(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		s := newTapper(app, nil)
		s.tapAt("2026-12-10T12:00:00+08:00", ledger.Accepted)
		void := model.Entry{Entry: scoring.Entry{Day: s.campaign.Today(app.Now()), Kind: scoring.Void}, StudentID: s.student.ID}
		_, err := app.Checkins.Queue.Append(app.Ctx, s.campaign.ID, ledger.Draft{Entry: void})
		app.Must(err)
		s.tapAt("2026-12-10T12:01:00+08:00", ledger.Accepted)
		s.tapAt("2026-12-10T12:02:00+08:00", ledger.Already)
		s.expect(3, 10)
	})
}

func TestTapIsClosedOutsideTheDaysAndHours(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(_ *testing.T, app *apptest.App) {
		s := newTapper(app, campaigns.Form{"opens": "06:00", "closes": "22:00", "missed_day": "keep"})
		s.tapAt("2026-11-30T12:00:00+08:00", checkins.Closed)
		s.tapAt("2026-12-01T05:59:59+08:00", checkins.Closed)
		s.tapAt("2026-12-01T06:00:00+08:00", ledger.Accepted)
		s.tapAt("2026-12-02T22:00:00+08:00", checkins.Closed)
		s.tapAt("2026-12-31T21:59:59+08:00", ledger.Accepted)
		s.tapAt("2027-01-01T12:00:00+08:00", checkins.Closed)
		s.expect(2, 20)
	})
}

func TestTapNeedsConsentAndNoDisqualification(t *testing.T) {
	t.Parallel()
	s := newTapper(apptest.Open(t, apptest.Stores{}), nil)
	for key, student := range map[string]model.Student{
		"consent_first": {ID: s.student.ID},
		"disqualified":  {ID: s.student.ID, ConsentedAt: 1, Disqualified: true},
	} {
		t.Run(key, func(t *testing.T) {
			_, err := s.Checkins.Tap(s.Ctx, s.campaign, student)
			apptest.Refused(t, err, key)
		})
	}
}
