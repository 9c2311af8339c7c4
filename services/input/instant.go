package input

import "time"

// InstantForm is how a datetime-local field writes an instant.
const InstantForm = "2006-01-02T15:04:05"

// Instant reads a date of this century and a time, as clocks in zone show them.
func (c *Checker) Instant(field, text string, zone *time.Location) time.Time {
	for _, form := range []string{InstantForm, "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04"} {
		if instant, err := time.ParseInLocation(form, Narrow(text), zone); err == nil && instant.Year()/100 == 20 {
			return instant
		}
	}
	c.Fail(field, "bad_instant")
	return time.UnixMilli(0)
}
