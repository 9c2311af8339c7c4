package scoring

import (
	"cmp"
	"flag"
	"slices"
	"testing"
	"time"
	_ "time/tzdata" // the campaign's zone mustn't depend on the machine's files

	"daka/services/platform/civil"
)

func TestMain(m *testing.M) {
	must(0, flag.Set("rapid.seed", "1")) // the command line may still choose another
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func instant(text string) time.Time { return must(time.Parse(time.RFC3339, text)) }
func date(text string) civil.Day    { return civil.DayOf(must(time.Parse(time.DateOnly, text)), time.UTC) }
func zone(name string) *time.Location {
	return must(time.LoadLocation(name))
}

func window(first, last string) Rules {
	return Rules{Zone: zone("Asia/Shanghai"), First: date(first), Last: date(last), Closes: civil.EndOfDay, MissedDay: Reset}
}

func attempt(day string, score int64) Entry {
	return Entry{Day: date(day), Kind: Attempt, Score: score}
}
func adjust(day string, by int64) Entry { return Entry{Day: date(day), Kind: Adjustment, Score: by} }
func void(day string, seq int) Entry    { return Entry{Day: date(day), Kind: Void, Voids: seq} }

func checkins(days ...string) (entries []Entry) {
	for _, day := range days {
		entries = append(entries, attempt(day, 10))
	}
	return entries
}

// ledger sorts and numbers entries as the store does.
func ledger(entries []Entry) []Entry {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Day, b.Day) })
	for i := 1; i < len(entries); i++ {
		if entries[i].Day == entries[i-1].Day {
			entries[i].Seq = entries[i-1].Seq + 1
		}
	}
	return entries
}

func historyOn(today string, rules Rules, entries ...Entry) History {
	return Evaluate(rules, ledger(entries), rules.LiveCutoff(date(today).At(12*60, rules.Zone)))
}

func scoreIn(t *testing.T, history History, name string) int64 {
	t.Helper()
	period, ok := ParsePeriod(name, 0)
	equal(t, name+" is a period", ok, true)
	return history.Score(period)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
