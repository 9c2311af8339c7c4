// Package civil has dates and times of day without a time zone.
package civil

import "time"

const secondsPerDay = 24 * 60 * 60

// Day is a calendar date, counted from 1970-01-01. It has no zone.
type Day int

// DayOf returns the date that a wall calendar in zone shows at instant.
func DayOf(instant time.Time, zone *time.Location) Day {
	return DayOn(instant.In(zone).Date())
}

// ParseDay reads a date such as 2026-01-02.
func ParseDay(text string) (Day, bool) {
	date, err := time.Parse(time.DateOnly, text)
	return DayOn(date.Date()), err == nil
}

// DayOn returns the day of a calendar date.
func DayOn(year int, month time.Month, day int) Day {
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// Date returns the day as midnight UTC, for formatting.
func (d Day) Date() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

func (d Day) String() string { return d.Date().Format(time.DateOnly) }

// Start returns the day's first instant in zone.
func (d Day) Start(zone *time.Location) time.Time { return d.At(0, zone) }

// At returns the first instant at which clocks in zone show the given time on this day.
func (d Day) At(clock TimeOfDay, zone *time.Location) time.Time {
	year, month, day := d.Date().Date()
	instant := time.Date(year, month, day, 0, int(clock), 0, 0, zone)
	if DayOf(instant, zone) < d {
		// Summer time skipped this midnight, so the day starts when the clocks jump.
		_, instant = instant.ZoneBounds()
	}
	// When clocks go back they show some times twice, and time.Date may pick the second.
	_, offset := instant.Zone()
	_, offsetBefore := instant.Add(-24 * time.Hour).Zone()
	earlier := instant.Add(time.Duration(offset-offsetBefore) * time.Second)
	if earlier.Before(instant) && TimeOf(earlier) == TimeOf(instant) {
		return earlier
	}
	return instant
}

// Monday returns the first day of the day's ISO week.
func (d Day) Monday() Day { return d - Day((d.Date().Weekday()+6)%7) }

// TimeOfDay is a wall-clock time in minutes after midnight.
type TimeOfDay int

// EndOfDay is 24:00.
const EndOfDay TimeOfDay = 24 * 60

// ParseTimeOfDay reads a time such as 06:30, or 24:00.
func ParseTimeOfDay(text string) (TimeOfDay, bool) {
	if text == EndOfDay.String() {
		return EndOfDay, true
	}
	clock, err := time.Parse("15:04", text)
	return TimeOf(clock), err == nil
}

// TimeOf returns what the clock shows at a local time.
func TimeOf(local time.Time) TimeOfDay { return TimeOfDay(local.Hour()*60 + local.Minute()) }

func (t TimeOfDay) String() string {
	if t == EndOfDay {
		return "24:00"
	}
	return time.Time{}.Add(time.Duration(t) * time.Minute).Format("15:04")
}
