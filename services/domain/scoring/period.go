package scoring

import (
	"fmt"
	"time"

	"daka/services/platform/civil"
)

// Span is the length of a period. Its text is also the alias of the current such period.
type Span string

// The spans that boards cover.
const (
	Overall Span = "overall"
	Daily   Span = "day"
	Weekly  Span = "week"
	Monthly Span = "month"
)

// Spans lists every span in the order that pages show them.
func Spans() []Span { return []Span{Overall, Daily, Weekly, Monthly} }

// Period is the whole campaign, or one day, ISO week or calendar month.
type Period struct {
	Span  Span
	First civil.Day
}

// Around returns the period of this span that holds day.
func (s Span) Around(day civil.Day) Period {
	switch s {
	case Daily:
		return Period{Span: s, First: day}
	case Weekly:
		return Period{Span: s, First: day.Monday()}
	case Monthly:
		return Period{Span: s, First: day - civil.Day(day.Date().Day()-1)}
	default:
		return Period{Span: Overall}
	}
}

// ParsePeriod reads overall, 2026-01-02, 2026-W01 or 2026-01. The aliases day, week and month
// mean the period around current.
func ParsePeriod(text string, current civil.Day) (Period, bool) {
	switch span := Span(text); span {
	case Overall, Daily, Weekly, Monthly:
		return span.Around(current), true
	}
	if day, ok := civil.ParseDay(text); ok {
		return Daily.Around(day), true
	}
	if day, ok := civil.ParseDay(text + "-01"); ok {
		return Monthly.Around(day), true
	}
	var year, week int
	if _, err := fmt.Sscanf(text, "%4d-W%2d", &year, &week); err != nil {
		return Period{}, false
	}
	// January 4 always lies in week 1.
	period := Weekly.Around(civil.DayOn(year, time.January, 4) + civil.Day(7*(week-1)))
	return period, period.String() == text
}

func (p Period) String() string {
	switch p.Span {
	case Daily:
		return p.First.String()
	case Weekly:
		year, week := p.First.Date().ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week)
	case Monthly:
		return p.First.Date().Format("2006-01")
	default:
		return string(Overall)
	}
}

// Last returns the last day of a day, week or month.
func (p Period) Last() civil.Day {
	switch p.Span {
	case Weekly:
		return p.First + 6
	case Monthly:
		return Monthly.Around(p.First+31).First - 1
	default:
		return p.First
	}
}

// Between lists the periods of this span that touch the days first to last.
func (s Span) Between(first, last civil.Day) []Period {
	if s == Overall {
		return []Period{{Span: Overall}}
	}
	var periods []Period
	for period := s.Around(first); period.First <= last; period = s.Around(period.Last() + 1) {
		periods = append(periods, period)
	}
	return periods
}
