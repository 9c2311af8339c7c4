package input

import (
	"time"

	"daka/services/platform/civil"
)

// InstantForm is how a datetime-local field writes an instant.
const InstantForm = "2006-01-02T15:04:05"

// Instant reads a date of this century and a time, as clocks in zone show them.
func (c *Checker) Instant(field, text string, zone *time.Location) time.Time {
	for _, form := range []string{InstantForm, "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04"} {
		if instant, err := time.Parse(form, Narrow(text)); err == nil && instant.Year()/100 == 20 {
			return InZone(instant, zone)
		}
	}
	c.Fail(field, "bad_instant")
	return time.UnixMilli(0)
}

// InZone interprets the date and time of reading, which is in UTC, as a wall-clock time in zone.
// If a clock change skips that time, the result stays on the same day.
func InZone(reading time.Time, zone *time.Location) time.Time {
	minute := civil.DayOf(reading, time.UTC).At(civil.TimeOfDay(reading.Hour()*60+reading.Minute()), zone)
	return minute.Add(reading.Sub(reading.Truncate(time.Minute)))
}
