package scoring

import (
	"fmt"
	"testing"
)

func TestPeriodNames(t *testing.T) {
	for text, want := range map[string]string{
		"2026-W01":   "2026-W01 2025-12-29 2026-01-04",
		"2026-W53":   "2026-W53 2026-12-28 2027-01-03",
		"2027-W01":   "2027-W01 2027-01-04 2027-01-10",
		"2028-02":    "2028-02 2028-02-01 2028-02-29",
		"2026-01-02": "2026-01-02 2026-01-02 2026-01-02",
		"day":        "2027-01-03 2027-01-03 2027-01-03",
		"week":       "2026-W53 2026-12-28 2027-01-03",
		"month":      "2027-01 2027-01-01 2027-01-31",
	} {
		t.Run(text, func(t *testing.T) {
			period, ok := ParsePeriod(text, date("2027-01-03"))
			equal(t, "accepted", ok, true)
			equal(t, "name and days", fmt.Sprint(period, period.First, period.Last()), want)
		})
	}
}

func TestMalformedPeriodNamesAreRefused(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "2025-W53", "2026-W00", "2026-W1", "2026-W01x", "2026-13", "2026-02-29", "2026", "今天"} {
		_, ok := ParsePeriod(text, 0)
		equal(t, "accepts "+text, ok, false)
	}
}

func TestPeriodsOverNewYear(t *testing.T) {
	rules := window("2026-12-31", "2027-01-04")
	for span, want := range map[Span]string{Overall: "[overall]", Weekly: "[2026-W53 2027-W01]", Monthly: "[2026-12 2027-01]"} {
		equal(t, string(span), fmt.Sprint(span.Between(rules.First, rules.Last)), want)
	}
	for day, want := range map[string]bool{"2026-12-27": false, "2026-12-28": true, "2027-01-10": true, "2027-01-11": false} {
		equal(t, "touches the week of "+day, rules.Touches(Weekly.Around(date(day))), want)
	}
}

func TestPhases(t *testing.T) {
	rules := window("2026-12-01", "2026-12-31")
	t.Run("without hours", func(t *testing.T) {
		equal(t, "the last second", rules.PhaseAt(instant("2026-12-31T15:59:59Z")), Open)
		equal(t, "the next midnight", rules.PhaseAt(instant("2026-12-31T16:00:00Z")), Ended)
		equal(t, "has hours", rules.HasHours(), false)
	})
	rules.Opens, rules.Closes = 6*60, 22*60
	equal(t, "has hours", rules.HasHours(), true)
	for at, want := range map[string]Phase{
		"2026-11-30T23:59:59": NotStarted,
		"2026-12-01T00:00:00": BeforeHours,
		"2026-12-01T06:00:00": Open,
		"2026-12-01T21:59:59": Open,
		"2026-12-01T22:00:00": AfterHours,
		"2026-12-31T22:00:00": Ended,
	} {
		t.Run(at, func(t *testing.T) {
			equal(t, "phase", rules.PhaseAt(instant(at+"+08:00").UTC()), want)
		})
	}
}
