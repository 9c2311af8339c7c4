package staff

import (
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/editconflict"
	"daka/services/platform/paths"
	"daka/services/school/records"
	"daka/views"
)

func recordSeat(p Page, student model.Student) string {
	seat := student.School + " · " + student.Class
	if student.Number != "" {
		seat += " · " + p.T("record.number", "Number", student.Number)
	}
	return seat
}

func recordConsent(p Page, student model.Student) string {
	switch {
	case student.Consented() && student.PublicName:
		return p.T("record.consent_named")
	case student.Consented():
		return p.T("record.consent_unnamed")
	case student.SignedInAt != 0:
		return p.T("record.consent_awaited")
	default:
		return p.T("record.never_signed_in")
	}
}

func recordWhyOverall(p Page, history scoring.History) string {
	switch {
	case p.Campaign.MissedDay != scoring.Reset:
		return p.T("record.why_keep")
	case history.CountsFrom > p.Campaign.First:
		return p.T("record.why_reset", "Date", p.ShortDate(history.CountsFrom-1))
	default:
		return p.T("record.why_unbroken")
	}
}

// recordTime says when an entry was made: the time of day, or the date too if it was added on another day.
func recordTime(p Page, line records.Line) string {
	at := line.StoredAt
	if line.Source == model.FromImport {
		at = line.MadeAt
	}
	instant := time.UnixMilli(at)
	if p.Campaign.Today(instant) == line.Day {
		return instant.In(p.Campaign.Zone).Format(time.TimeOnly)
	}
	return p.Instant(instant, p.Campaign.Zone)
}

func recordEntry(p Page, line records.Line) string {
	switch line.Kind {
	case scoring.Void:
		return p.T("record.entry_void", "Place", line.Voids+1)
	case scoring.Adjustment:
		return p.T("record.entry_adjustment") + " " + views.Signed(line.Score)
	default:
		return p.T("record.entry_attempt") + " " + views.Signed(line.Score)
	}
}

func recordOrigin(p Page, line records.Line) string {
	origin := recordTime(p, line) + " · " + p.Source(line.Source)
	if line.Author != "" {
		origin += " · " + line.Author
	}
	return origin
}

// recordFill returns the page's address with one correction form filled in and scrolled into view.
func recordFill(p Page, form, field, value string) string {
	return paths.WithQuery(p.Path(), field, value) + "#" + form
}

// Corrections holds the state of the correction forms on a student's record.
type Corrections struct {
	Day, Entry string     // chosen by a link in the ledger
	Refused    string     // the id of the form that came back, if one did
	Sent       views.Form // that form
}

func (c Corrections) form(p Page, record records.Record, id string) views.Form {
	if id == c.Refused {
		return c.Sent
	}
	values := map[string]string{"day": c.Day, "entry": c.Entry, "school": views.ID(record.Student.SchoolID)}
	values[editconflict.Field] = editconflict.Seen(records.SeatForm(record.Student))
	if c.Day == "" {
		values["day"] = p.Campaign.Nearest(record.Today).String()
	}
	return views.Form{Values: values}
}

func voidChoices(p Page, record records.Record) []views.Choice {
	return entryChoices(p, record, records.Line.Voidable)
}

func restoreChoices(p Page, record records.Record) []views.Choice {
	return entryChoices(p, record, func(line records.Line) bool { return line.Restorable })
}

func entryChoices(p Page, record records.Record, offered func(records.Line) bool) []views.Choice {
	choices := []views.Choice{{Label: p.T("correct.choose_entry")}}
	for _, day := range record.Days {
		for _, line := range day.Lines {
			if offered(line) {
				label := p.ShortDate(line.Day) + " #" + views.Number(line.Seq+1) + " " + recordEntry(p, line)
				choices = append(choices, views.Choice{Value: line.Name(), Label: label})
			}
		}
	}
	return choices
}
