package scoring

import (
	"slices"
	"testing"

	"daka/services/platform/civil"
)

func TestWorkedExample(t *testing.T) {
	const dec30, dec31, jan1, jan2 = "2025-12-30", "2025-12-31", "2026-01-01", "2026-01-02"
	students := [4][]Entry{
		checkins(dec30, dec31, jan1, jan2),
		{attempt(dec30, 50), attempt(jan1, 10), attempt(jan2, 10)},
		{attempt(dec30, 10), attempt(dec31, 4), attempt(dec31, 15), attempt(dec31, 9), attempt(jan1, 5), attempt(jan2, 10)},
		{attempt(dec30, 10), attempt(dec31, 1), attempt(jan1, 1)},
	}
	for _, c := range []struct {
		rule          MissedDayRule
		period        string
		scores, ranks [4]int64
	}{
		{Reset, "overall", [4]int64{40, 20, 40, 0}, [4]int64{1, 3, 1, 0}},
		{Keep, "overall", [4]int64{40, 70, 40, 12}, [4]int64{2, 1, 2, 4}},
		{Reset, "2026-W01", [4]int64{40, 70, 40, 12}, [4]int64{2, 1, 2, 4}},
		{Keep, "2026-W01", [4]int64{40, 70, 40, 12}, [4]int64{2, 1, 2, 4}},
		{Reset, "2025-12", [4]int64{20, 50, 25, 11}, [4]int64{3, 1, 2, 4}},
		{Reset, "2026-01", [4]int64{20, 20, 15, 1}, [4]int64{1, 1, 3, 4}},
		{Reset, dec31, [4]int64{10, 0, 15, 1}, [4]int64{2, 0, 1, 3}},
	} {
		t.Run(string(c.rule)+" in "+c.period, func(t *testing.T) {
			rules := window(dec30, jan2)
			rules.MissedDay = c.rule
			var scores, ranks [4]int64
			holders := map[int64]int64{}
			for i, entries := range students {
				if scores[i] = scoreIn(t, historyOn("2026-01-03", rules, entries...), c.period); scores[i] > 0 {
					holders[scores[i]]++
				}
			}
			for i, score := range scores {
				ranks[i] = NewHistogram(holders).Rank(score)
			}
			equal(t, "scores", scores, c.scores)
			equal(t, "ranks", ranks, c.ranks)
		})
	}
}

func TestWhatADayIsWorth(t *testing.T) {
	const day = "2026-12-01"
	for name, c := range map[string]struct {
		entries []Entry
		status  DayStatus
		credits int64
	}{
		"no entry":              {nil, Missed, 0},
		"an attempt of 0":       {[]Entry{attempt(day, 0)}, CheckedIn, 0},
		"credits alone":         {[]Entry{adjust(day, 7)}, Missed, 7},
		"corrections add up":    {[]Entry{attempt(day, 10), adjust(day, 5), adjust(day, -2)}, CheckedIn, 13},
		"never below 0":         {[]Entry{attempt(day, 10), adjust(day, -50)}, CheckedIn, 0},
		"the best is voided":    {[]Entry{attempt(day, 10), attempt(day, 30), void(day, 1)}, CheckedIn, 10},
		"the only is voided":    {[]Entry{attempt(day, 10), void(day, 0)}, Missed, 0},
		"again after a void":    {[]Entry{attempt(day, 10), void(day, 0), attempt(day, 8)}, CheckedIn, 8},
		"a voided correction":   {[]Entry{attempt(day, 10), adjust(day, 5), void(day, 1)}, CheckedIn, 10},
		"outside of the window": {checkins("2026-11-30", "2026-12-02"), Missed, 0},
	} {
		t.Run(name, func(t *testing.T) {
			result, _ := historyOn("2026-12-05", window(day, day), c.entries...).On(date(day))
			equal(t, "status", result.Status, c.status)
			equal(t, "credits", result.Credits, c.credits)
			ofDay := slices.DeleteFunc(ledger(c.entries), func(e Entry) bool { return e.Day != date(day) })
			equal(t, "HasCheckin", HasCheckin(ofDay), c.status == CheckedIn)
		})
	}
}

func TestRunsAndBonuses(t *testing.T) {
	const nov30, dec1, dec2, dec3 = "2026-11-30", "2026-12-01", "2026-12-02", "2026-12-03"
	type totals struct{ run, overall, earned int64 }
	for name, c := range map[string]struct {
		entries []Entry
		excused []civil.Day
		want    totals
	}{
		"Nov 30 and Dec 2, without Dec 1": {checkins(nov30, dec2), nil, totals{1, 10, 20}},
		"today is never missed":           {checkins(nov30, dec1, dec2), nil, totals{3, 35, 35}},
		"every second day has a bonus":    {checkins(nov30, dec1, dec2, dec3), nil, totals{4, 50, 50}},
		"an excused day keeps the run":    {checkins(nov30, dec2), []civil.Day{date(dec1)}, totals{2, 25, 25}},
		"an excused check-in counts":      {checkins(nov30, dec1, dec2), []civil.Day{date(dec1)}, totals{3, 35, 35}},
		"a make-up mends the bonuses":     {checkins(nov30, dec2, dec3, dec1), nil, totals{4, 50, 50}},
		"yesterday missed":                {checkins(nov30, dec1), nil, totals{0, 0, 25}},
		"a void breaks the run":           {append(checkins(dec1, dec2, dec3), void(dec2, 0)), nil, totals{1, 10, 20}},
		"credits on the missed day":       {append(checkins(dec3), adjust(dec2, 7)), nil, totals{1, 10, 17}},
	} {
		t.Run(name, func(t *testing.T) {
			rules := window(nov30, "2026-12-31")
			rules.BonusEvery, rules.BonusCredits, rules.Excused = 2, 5, c.excused
			history := historyOn(dec3, rules, c.entries...)
			equal(t, "run, overall and earned", totals{int64(history.Run), history.Overall, history.Earned}, c.want)
		})
	}
}

func TestTheSameMonthOfAnotherYearIsEmpty(t *testing.T) {
	history := historyOn("2026-03-20", window("2025-03-01", "2026-03-31"), checkins("2025-03-10", "2025-03-11")...)
	equal(t, "March 2025", scoreIn(t, history, "2025-03"), 20)
	equal(t, "March 2026", scoreIn(t, history, "2026-03"), 0)
}

func TestARepeatedHourIsOneDayOfTheRun(t *testing.T) {
	rules := window("2026-10-31", "2026-11-02")
	rules.Zone = zone("America/New_York")
	entries := checkins("2026-10-31", "2026-11-02")
	for _, at := range []string{"2026-11-01T01:30:00-04:00", "2026-11-01T01:30:00-05:00"} {
		entries = append(entries, attempt(rules.Today(instant(at)).String(), 10))
	}
	history := historyOn("2026-11-03", rules, entries...)
	equal(t, "run", history.Run, 3)
	equal(t, "overall", history.Overall, 30)
}

func TestCutoffs(t *testing.T) {
	rules := window("2026-12-01", "2026-12-03")
	entries := checkins("2026-12-01", "2026-12-02")
	entries[0].StoredAt = instant("2026-12-01T08:00:00+08:00").UnixMilli()
	entries[1].StoredAt = instant("2026-12-02T08:00:00+08:00").UnixMilli()
	for name, c := range map[string]struct {
		at      string
		days    int
		overall int64
	}{
		"before the start":        {at: "2026-11-20T00:00:00+08:00"},
		"at the start":            {at: "2026-12-01T00:00:00+08:00"},
		"the first midnight":      {at: "2026-12-02T00:00:00+08:00", days: 1, overall: 10},
		"as an entry is stored":   {at: "2026-12-02T08:00:00+08:00", days: 2, overall: 10},
		"just after it":           {at: "2026-12-02T08:00:00.001+08:00", days: 2, overall: 20},
		"the last second":         {at: "2026-12-03T23:59:59+08:00", days: 3, overall: 20},
		"once the last is missed": {at: "2026-12-04T00:00:00+08:00", days: 3},
		"long after the end":      {at: "2027-06-01T00:00:00+08:00", days: 3},
	} {
		t.Run(name, func(t *testing.T) {
			cutoff := rules.CutoffAt(instant(c.at))
			history := Evaluate(rules, entries, cutoff)
			equal(t, "days", len(history.Days), c.days)
			equal(t, "overall", history.Overall, c.overall)
			equal(t, "live", cutoff.Live(), false)
		})
	}
	t.Run("live", func(t *testing.T) {
		live := rules.LiveCutoff(instant("2026-12-02T07:00:00+08:00"))
		equal(t, "live", live.Live(), true)
		equal(t, "an entry from a clock that runs ahead", Evaluate(rules, entries, live).Overall, 20)
	})
}

func BenchmarkEvaluateADayOf40000Attempts(b *testing.B) {
	rules, day := window("2026-12-01", "2026-12-31"), date("2026-12-01")
	entries := make([]Entry, 40_000)
	for seq := range entries {
		entries[seq] = Entry{Day: day, Seq: seq, Kind: Attempt, Score: 10}
	}
	for b.Loop() {
		Evaluate(rules, entries, Cutoff{StoredBefore: 1, Current: day, LastEnded: day})
	}
}
