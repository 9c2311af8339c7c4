package scoring

import (
	"fmt"
	"slices"
	"time"

	"daka/services/platform/civil"
)

// MissedDayRule says what a missed day does to the overall score.
type MissedDayRule string

// The missed-day rules.
const (
	Reset MissedDayRule = "reset" // the overall score starts again from 0
	Keep  MissedDayRule = "keep"
)

// Rules are the settings of a campaign that decide days and credits.
type Rules struct {
	Zone          *time.Location
	First, Last   civil.Day       // both included
	Opens, Closes civil.TimeOfDay // check-ins are taken from Opens until just before Closes
	BaseCredits   int64
	BonusEvery    int // every so many days of a run pay BonusCredits; 0 for no bonus
	BonusCredits  int64
	MissedDay     MissedDayRule
	Excused       []civil.Day // sorted
}

// Today returns the campaign's date at now.
func (r Rules) Today(now time.Time) civil.Day { return civil.DayOf(now, r.Zone) }

// Includes reports whether day lies in the campaign's window, First to Last.
func (r Rules) Includes(day civil.Day) bool { return r.First <= day && day <= r.Last }

// Touches reports whether any day of period lies in the campaign's window, First to Last.
func (r Rules) Touches(period Period) bool {
	return period.Span == Overall || period.First <= r.Last && period.Last() >= r.First
}

// Nearest returns the day of the window that is closest to day.
func (r Rules) Nearest(day civil.Day) civil.Day { return min(max(day, r.First), r.Last) }

// HasHours reports whether check-ins are limited to part of each day.
func (r Rules) HasHours() bool { return r.Opens != 0 || r.Closes != civil.EndOfDay }

// Excuses reports whether a day may be missed at no cost.
func (r Rules) Excuses(day civil.Day) bool {
	_, found := slices.BinarySearch(r.Excused, day)
	return found
}

// DaysDue counts the days of a period that have begun by a cut-off, and aren't excused.
func (r Rules) DaysDue(period Period, cutoff Cutoff) (days int64) {
	first, last := r.First, cutoff.Current
	if period.Span != Overall {
		first, last = max(first, period.First), min(last, period.Last())
	}
	for day := first; day <= last; day++ {
		if !r.Excuses(day) {
			days++
		}
	}
	return days
}

// Phase says whether check-ins are taken at some instant, and if not, why.
type Phase string

// The phases of a campaign.
const (
	NotStarted  Phase = "not_started"
	BeforeHours Phase = "before_hours"
	Open        Phase = "open"
	AfterHours  Phase = "after_hours"
	Ended       Phase = "ended"
)

// PhaseAt returns the campaign's phase at now.
func (r Rules) PhaseAt(now time.Time) Phase {
	today, clock := r.Today(now), civil.TimeOf(now.In(r.Zone))
	switch {
	case today < r.First:
		return NotStarted
	case today > r.Last, today == r.Last && clock >= r.Closes:
		return Ended
	case clock < r.Opens:
		return BeforeHours
	case clock >= r.Closes:
		return AfterHours
	default:
		return Open
	}
}

// Fingerprint is equal for two rules that give the same scores from one ledger and cut-off.
// It leaves out only the rules that apply when an entry is made, so a new field counts unless it is cleared here.
func (r Rules) Fingerprint() string {
	r.Zone, r.Opens, r.Closes, r.BaseCredits = nil, 0, 0, 0
	return fmt.Sprint(r)
}
