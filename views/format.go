package views

import (
	"strconv"
	"strings"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Number writes a whole number with thousands separators.
func Number[T int | int64](n T) string {
	digits := strconv.FormatInt(int64(n), 10)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Signed is Number with a plus or a minus.
func Signed(n int64) string {
	if n < 0 {
		return "−" + Number(-n)
	}
	return "+" + Number(n)
}

// Decimal formats a number with thousands separators, rounded to at most the given places.
func Decimal(value float64, places int) string {
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(value, 'f', places, 64), ".")
	number, _ := strconv.ParseInt(whole, 10, 64) // whole was just formatted, so it parses
	return strings.TrimSuffix(Number(number)+"."+strings.TrimRight(fraction, "0"), ".")
}

// List joins names as a sentence in the language would.
func (l *Locale) List(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return l.T("format.list_end", "Others", strings.Join(names[:len(names)-1], l.T("format.list_separator")), "Last", names[len(names)-1])
}

// Sentences joins sentences into a paragraph.
func (l *Locale) Sentences(sentences ...string) string {
	if l == Chinese {
		return strings.Join(sentences, "")
	}
	return strings.Join(sentences, " ")
}

// Days writes a day, or a range of them, without the year.
func (l *Locale) Days(first, last civil.Day) string {
	if first == last {
		return l.ShortDate(first)
	}
	return l.ShortDate(first) + " – " + l.ShortDate(last)
}

// ID writes an id as links and forms carry it.
func ID(id int64) string { return strconv.FormatInt(id, 10) }

// Ordinal writes a place in a sequence: 3rd in English, and the bare 3 that Chinese puts after 第.
func (l *Locale) Ordinal(n int) string {
	switch {
	case l == Chinese:
		return Number(n)
	case n%100/10 == 1 || n%10 == 0 || n%10 > 3:
		return Number(n) + "th"
	default:
		return Number(n) + []string{"st", "nd", "rd"}[n%10-1]
	}
}

// Date writes a day with its year.
func (l *Locale) Date(day civil.Day) string { return day.Date().Format(l.T("format.date")) }

// ShortDate writes a day without its year.
func (l *Locale) ShortDate(day civil.Day) string {
	return day.Date().Format(l.T("format.short_date"))
}

// Window writes a campaign's first and last day.
func (l *Locale) Window(rules scoring.Rules) string {
	return l.Date(rules.First) + " – " + l.Date(rules.Last)
}

// Instant writes a moment as clocks in zone show it.
func (l *Locale) Instant(instant time.Time, zone *time.Location) string {
	return instant.In(zone).Format(l.T("format.instant"))
}

// Zone names a time zone as people say it, such as "Beijing time".
func (l *Locale) Zone(zone *time.Location) string {
	if zone.String() == "Asia/Shanghai" {
		return l.T("format.beijing_time")
	}
	return l.T("format.zone", "Name", zone.String())
}

// Duration formats a duration in the largest unit that fits into it at least twice.
func (l *Locale) Duration(d time.Duration) string {
	switch {
	case d < 2*time.Second:
		return l.T("format.milliseconds", "Count", max(0, d.Milliseconds()))
	case d < 2*time.Minute:
		return l.T("format.seconds", "Count", int(d.Seconds()))
	case d < 2*time.Hour:
		return l.T("format.minutes", "Count", int(d.Minutes()))
	default:
		return l.T("format.hours", "Count", int(d.Hours()))
	}
}

// Weekday writes the short name of a day of the week.
func (l *Locale) Weekday(day civil.Day) string {
	return l.T("weekday." + day.Date().Weekday().String())
}

// LongWeekday is Weekday for a line of text, rather than the head of a calendar.
func (l *Locale) LongWeekday(day civil.Day) string {
	return l.T("format.weekday", "Name", l.Weekday(day))
}

// Period names a period.
func (l *Locale) Period(period scoring.Period) string {
	switch period.Span {
	case scoring.Daily:
		return l.Date(period.First)
	case scoring.Weekly:
		return l.Days(period.First, period.Last())
	case scoring.Monthly:
		return period.First.Date().Format(l.T("format.month"))
	default:
		return l.T("span.overall")
	}
}

// ShortPeriod names a period briefly, for a list of one campaign's periods.
func (l *Locale) ShortPeriod(period scoring.Period) string {
	if period.Span == scoring.Daily {
		return l.ShortDate(period.First)
	}
	return l.Period(period)
}

// Source says how an entry reached the ledger.
func (l *Locale) Source(source model.EntrySource) string {
	return l.T("source.from_" + strconv.Itoa(int(source)))
}
