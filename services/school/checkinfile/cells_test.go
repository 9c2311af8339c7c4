package checkinfile

import (
	"testing"
	"time"
)

func TestTimesAreReadUnlessAmbiguous(t *testing.T) {
	t.Parallel()
	zone := time.FixedZone("", 8*60*60)
	want := time.Date(2026, 1, 2, 18, 15, 0, 0, zone)
	for _, text := range []string{
		"2026-01-02 18:15:00", "2026/1/2 18:15", "2026年1月2日 18：15", "2026-01-02T10:15:00Z", "2026-01-02 05:15:00 -05:00",
		"2026/1/2 6:15 pm", "2026/1/2 下午 6:15:00", "2 Jan 2026 18:15:00", "02-Jan-2026 18:15", "January 2, 2026, 6:15 PM",
	} {
		t.Run(text, func(t *testing.T) {
			if got, ok := parseTime(text, zone); !ok || !got.Equal(want) {
				t.Errorf("got %v, %v", got, ok)
			}
		})
	}
	for _, text := range []string{"", "01/02/2026 18:15", "02.01.2026", "46023.76", "2026-02-30", "2026-01-02 25:00", "2 Foo 2026"} {
		t.Run("not "+text, func(t *testing.T) {
			if got, ok := parseTime(text, zone); ok {
				t.Errorf("%s: got %v, want a refusal", text, got)
			}
		})
	}
}

func TestScoresAreWholeAndUnambiguous(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"15", "１５", "+15", "15.00", "1.5E+01"} {
		t.Run(text, func(t *testing.T) {
			if got, ok := parseScore(text); !ok || got != 15 {
				t.Errorf("got %d, %v", got, ok)
			}
		})
	}
	for _, text := range []string{"", "-1", "1.5", "1.55E+01", "1.000", "1,000", "NaN", "inf", "1E+99", "1000001"} {
		t.Run("not "+text, func(t *testing.T) {
			if got, ok := parseScore(text); ok {
				t.Errorf("%s: got %d, want a refusal", text, got)
			}
		})
	}
}
