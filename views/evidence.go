package views

import (
	"time"

	"daka/services/outcome/review"
	"daka/services/platform/civil"
)

// Evidence returns a function that describes a flag in words, with times in zone.
func (l *Locale) Evidence(zone *time.Location) func(review.Flag) string {
	return func(flag review.Flag) string {
		signal, days := "evidence."+string(flag.Signal), l.Days(flag.Days[0], flag.Days[len(flag.Days)-1])
		if !flag.Signal.Timed() {
			return l.T(signal, "Days", days, "Number", flag.Count, "Of", flag.Of, "Percent", Percent(flag.Share()), "Usual", Percent(flag.Usual))
		}
		seen := flag.Example
		gap := Decimal(float64(seen.Shortest)/1000, 1)
		if longest := Decimal(float64(seen.Longest)/1000, 1); longest != gap {
			gap += "–" + longest
		}
		example := l.T(signal, "Day", l.ShortDate(seen.Day), "Number", seen.Count, "Gap", gap,
			"From", Clock(seen.From, zone), "Until", ClockAtEnd(seen.Until, zone))
		if len(flag.Days) == 1 {
			return example
		}
		return l.Sentences(example, l.T("evidence.again", "Count", len(flag.Days), "Days", days))
	}
}

// Percent formats a share, rounded down so that only the whole is 100%.
func Percent(share float64) string { return Number(int(100*share)) + "%" }

// Clock writes the time of day of an instant in Unix milliseconds, with its seconds if it has any.
func Clock(at int64, zone *time.Location) string {
	local := time.UnixMilli(at).In(zone)
	if local.Second() == 0 {
		return local.Format("15:04")
	}
	return local.Format(time.TimeOnly)
}

// ClockAtEnd is Clock for the end of a span, at which midnight is 24:00.
func ClockAtEnd(at int64, zone *time.Location) string {
	if clock := Clock(at, zone); clock != "00:00" {
		return clock
	}
	return civil.EndOfDay.String()
}
