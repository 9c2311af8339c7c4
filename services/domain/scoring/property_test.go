package scoring

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"daka/services/platform/civil"
)

// naive answers each question from the whole ledger, in the words of the rules.
type naive struct {
	Rules
	entries []Entry
	cutoff  time.Time
}

func (n naive) scores(day civil.Day, kind EntryKind) (scores []int64) {
	counts := func(e Entry) bool { return e.Day == day && e.StoredAt < n.cutoff.UnixMilli() }
	for _, e := range n.entries {
		voided := slices.ContainsFunc(n.entries, func(v Entry) bool { return counts(v) && v.Kind == Void && v.Voids == e.Seq })
		if counts(e) && e.Kind == kind && !voided && n.Includes(day) && day.Start(n.Zone).Before(n.cutoff) {
			scores = append(scores, e.Score)
		}
	}
	return scores
}

func (n naive) checked(day civil.Day) bool { return len(n.scores(day, Attempt)) > 0 }

func (n naive) missed(day civil.Day) bool {
	return !(day + 1).Start(n.Zone).After(n.cutoff) && !slices.Contains(n.Excused, day) && !n.checked(day)
}

func (n naive) credits(day civil.Day) int64 {
	credits, run := slices.Max(append(n.scores(day, Attempt), 0)), 0
	for earlier := day; earlier >= n.First && !n.missed(earlier); earlier-- {
		if n.checked(earlier) {
			run++
		}
	}
	if n.checked(day) && n.BonusEvery > 0 && run%n.BonusEvery == 0 {
		credits += n.BonusCredits
	}
	for _, correction := range n.scores(day, Adjustment) {
		credits += correction
	}
	return max(0, credits)
}

func (n naive) score(period Period) (sum int64) {
	for day := n.Last; day >= n.First; day-- {
		if period.Span == Overall && n.MissedDay == Reset && n.missed(day) {
			break
		}
		if period.Span.Around(day) == period {
			sum += n.credits(day)
		}
	}
	return sum
}

func drawCampaign(t *rapid.T) naive {
	number := func(label string, least, most int) int { return rapid.IntRange(least, most).Draw(t, label) }
	rules := window("2026-12-29", "2026-12-29")
	rules.Last += civil.Day(number("length", 0, 8))
	rules.BonusEvery, rules.BonusCredits = number("bonus every", 0, 3), 7
	rules.MissedDay = rapid.SampledFrom([]MissedDayRule{Reset, Keep}).Draw(t, "rule")
	halfDays := func(label string) time.Time {
		return (rules.Last + 2).Start(rules.Zone).Add(-time.Duration(number(label, 0, 24)) * 12 * time.Hour)
	}
	var entries []Entry
	for day := rules.First - 1; day <= rules.Last+1; day++ {
		if number("excused", 0, 4) == 4 {
			rules.Excused = append(rules.Excused, day)
		}
		for seq := range 4 - number("fewer entries", 0, 4) {
			entry := Entry{Day: day, Seq: seq, Kind: EntryKind(number("kind", 1, 2+min(seq, 1))), Score: int64(number("score", 0, 30))}
			entry.StoredAt = day.Start(rules.Zone).Add(time.Duration(number("delay", 0, 4)) * 12 * time.Hour).UnixMilli()
			if entry.Kind == Adjustment {
				entry.Score -= 15
			}
			if entry.Kind == Void {
				entry.Score, entry.Voids = 0, number("voids", 0, seq-1)
			}
			if entry.Kind == Void && entries[len(entries)-seq+entry.Voids].Kind == Void {
				entry.Kind = Attempt // the ledger never voids a void
			}
			entries = append(entries, entry)
		}
	}
	return naive{rules, entries, halfDays("cut-off")}
}

func TestEvaluateAgreesWithTheRulesReadLiterally(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		campaign := drawCampaign(t)
		history := Evaluate(campaign.Rules, campaign.entries, campaign.CutoffAt(campaign.cutoff))
		for _, span := range Spans() {
			for _, period := range span.Between(campaign.First-1, campaign.Last+1) {
				if got, want := history.Score(period), campaign.score(period); got != want {
					t.Fatalf("%s: got %d, want %d", period, got, want)
				}
			}
		}
	})
}

func TestLadderAgreesWithCounting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		holders := rapid.MapOf(rapid.Int64Range(1, 20), rapid.Int64Range(1, 10_000)).Draw(t, "holders")
		mine := rapid.Int64Range(0, 21).Draw(t, "score")
		var rank, gap, total, sum int64
		for score, count := range holders {
			total, sum = total+count, sum+score*count
			if score > mine {
				rank += count
				if gap == 0 || score-mine < gap {
					gap = score - mine
				}
			}
		}
		if rank++; mine == 0 {
			rank = 0
		}
		histogram := NewHistogram(holders)
		got := [4]int64{histogram.Rank(mine), histogram.Gap(mine), histogram.Total(), histogram.Sum()}
		if want := [4]int64{rank, gap, total, sum}; got != want {
			t.Fatalf("rank, gap, total and sum: got %v, want %v", got, want)
		}
	})
}

func TestACarryResumesToWhatEvaluateGives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		campaign := drawCampaign(t)
		rules, cutoff := campaign.Rules, campaign.CutoffAt(campaign.cutoff)
		runningTotals := rules.InitialTotals()
		for range 2 {
			through := min(runningTotals.Through+civil.Day(rapid.IntRange(0, 4).Draw(t, "days carried")), cutoff.LastEnded)
			runningTotals = runningTotals.Advance(rules, campaign.entries, cutoff.StoredBefore, through)
		}
		later := slices.DeleteFunc(slices.Clone(campaign.entries), func(entry Entry) bool { return entry.Day <= runningTotals.Through })
		resumed, history := runningTotals.Resume(rules, later, cutoff), Evaluate(rules, campaign.entries, cutoff)
		if resumed.CheckedDays() != history.CheckedDays {
			t.Fatalf("checked days: got %d, want %d", resumed.CheckedDays(), history.CheckedDays)
		}
		for _, span := range Spans() {
			for _, period := range span.Between(runningTotals.Through+1, campaign.Last) {
				if got, want := resumed.Sum(rules, period), history.Sum(rules, period); got != want {
					t.Fatalf("%s: got %v, want %v", period, got, want)
				}
			}
		}
	})
}
