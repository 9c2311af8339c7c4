package campaigns

import (
	"strings"
	"time"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
)

// This file holds the show and read functions of the settings that are no number, choice or list.

const maxTitle = 80

func showTitle(c *model.Campaign) string { return c.Title }

func readTitle(r *formReader) { r.after.Title = r.Required("title", r.form["title"], maxTitle) }

func showAccent(c *model.Campaign) string { return "#" + c.Accent }

func readAccent(r *formReader) { r.after.Accent = r.form.accent(&r.Checker) }

func (f Form) accent(check *input.Checker) string {
	accent, ok := ParseAccent(f["accent"])
	if !ok {
		check.Fail("accent", "bad_accent")
	}
	return accent
}

func showStart(c *model.Campaign) string { return c.First.String() }

func readStart(r *formReader) { r.after.First = r.Day("start", r.form["start"]) }

func showEnd(c *model.Campaign) string { return c.Last.String() }

func readEnd(r *formReader) {
	r.after.Last = r.Day("end", r.form["end"])
	switch {
	case r.failed("start", "end"):
	case r.after.Last < r.after.First:
		r.Fail("end", "end_before_start")
	case r.after.Last-r.after.First >= maxDays:
		r.Fail("end", "window_too_long", "Max", maxDays)
	}
}

func clockUnless(clock, usual civil.TimeOfDay) string {
	if clock == usual {
		return ""
	}
	return clock.String()
}

func (r *formReader) clock(field string) civil.TimeOfDay {
	text := input.Narrow(r.form[field])
	clock, ok := civil.ParseTimeOfDay(text)
	if text != "" && !ok {
		r.Fail(field, "bad_clock")
	}
	return clock
}

func showOpens(c *model.Campaign) string { return clockUnless(c.Opens, 0) }

func readOpens(r *formReader) { r.after.Opens = r.clock("opens") }

func showCloses(c *model.Campaign) string { return clockUnless(c.Closes, civil.EndOfDay) }

func readCloses(r *formReader) {
	r.after.Closes = r.clock("closes")
	if r.after.Closes == 0 {
		r.after.Closes = civil.EndOfDay
	}
	if r.after.Closes <= r.after.Opens {
		r.Fail("closes", "closes_before_opens")
	}
}

func showZone(c *model.Campaign) string { return c.Zone.String() }

func readZone(r *formReader) {
	if r.after.Zone = r.form.zone(); r.after.Zone == nil {
		r.Fail("zone", "bad_zone", "Value", input.Excerpt(input.Narrow(r.form["zone"])))
	}
}

// zone returns the form's time zone, or nil if it names none.
func (f Form) zone() *time.Location {
	name := input.Narrow(f["zone"])
	zone, err := time.LoadLocation(name)
	// Go reads "" as UTC and "Local" as the server's zone, which must never decide the day.
	if err != nil || name == "" || name == "Local" {
		return nil
	}
	return zone
}

func showFrozenAt(c *model.Campaign) string {
	if c.Publishing != model.PublishFrozen {
		return ""
	}
	return time.UnixMilli(c.FrozenAt).In(c.Zone).Format(input.InstantForm)
}

// readFrozenAt reads the time of a freeze. An empty field means now, unless the boards are frozen already.
func readFrozenAt(r *formReader) {
	text, shown, zone := input.Narrow(r.form["frozen_at"]), showFrozenAt(r.before), r.form.zone()
	r.after.FrozenAt = 0
	switch {
	case zone == nil:
	case r.after.Publishing != model.PublishFrozen:
		// The form shows a freeze's time, which staff needn't clear to end it.
		if text != "" && !strings.HasPrefix(shown, text) {
			r.Fail("frozen_at", "frozen_at_unused")
		}
	case text == "" && r.before.FrozenBy(r.now):
		r.after.FrozenAt = r.before.FrozenAt
	case text == "":
		r.after.FrozenAt = r.now.UnixMilli()
	default:
		instant := r.Instant("frozen_at", text, zone)
		r.after.FrozenAt = instant.UnixMilli()
		if instant.Format(input.InstantForm) == shown {
			r.after.FrozenAt = r.before.FrozenAt // with the milliseconds that the field doesn't show
		}
	}
}

func showSignUp(c *model.Campaign) string {
	if c.SignUp {
		return "on"
	}
	return "off"
}

// readSignUp keeps the setting if the form lacks it, as a script's may.
func readSignUp(r *formReader) {
	if typed := r.form["sign_up"]; typed != "" {
		r.after.SignUp = input.OneOf(&r.Checker, "sign_up", typed, "off", "on") == "on"
	}
}
