package review

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// Signal is a pattern that deserves a look. The values are stored and exported.
type Signal string

// The signals.
const (
	RegularGaps Signal = "regular_gaps"
	RosterOrder Signal = "roster_order"
	NightBurst  Signal = "night_burst"
	Rush        Signal = "rush"
	Perfect     Signal = "perfect_scores"
	Recorded    Signal = "staff_recorded"
	Corrected   Signal = "corrections"
)

// Timed reports whether a signal is about the times of check-ins, rather than their share.
func (s Signal) Timed() bool { return s != Perfect && s != Recorded && s != Corrected }

// smallestClass is the smallest class that is reviewed on its own.
const smallestClass = 10

// Place is the unit of review: a class or, with no ClassID, all of a school's students who are in a smaller class or in none.
type Place struct {
	SchoolID, ClassID int64
	School, Class     string
}

func placeOf(school model.School, class model.Class) Place {
	if class.Label == "" || class.Students < smallestClass {
		return Place{SchoolID: school.ID, School: school.Name}
	}
	return Place{SchoolID: school.ID, ClassID: class.ID, School: school.Name, Class: class.Label}
}

// is compares IDs only, since names change. It ignores the school of a class, which keeps its ID when its school is merged.
func (p Place) is(schoolID, classID int64) bool {
	return p.ClassID == classID && (classID != 0 || p.SchoolID == schoolID)
}

// Flag is one signal in one place, with its evidence. It says nothing of any one child.
type Flag struct {
	Place
	Signal    Signal
	Days      []civil.Day // the days on which the signal was seen
	Count, Of int         // the check-ins that show the signal, out of how many
	Usual     float64     // the same share in the rest of the campaign, if the signal isn't Timed
	Example   Occurrence  // the clearest occurrence, if the signal is Timed
}

// Share returns Count as a fraction of Of.
func (f Flag) Share() float64 { return min(1, float64(f.Count)/float64(max(1, f.Of))) }

// severity ranks a flag. Timing signals are harder to explain than shares, and a larger share is worse than a smaller one.
func (f Flag) severity() float64 {
	if f.Signal.Timed() {
		return 2 * (1 + f.Share())
	}
	return 1 + f.Share()
}

// daysToReopen is the minimum number of new days of evidence that reopens a settled flag.
const daysToReopen = 5

// settledBy reports whether a ruling has settled the flag. The flag reopens once there are as many new days of evidence as old ones.
func (f Flag) settledBy(ruling model.Ruling, rules scoring.Rules) bool {
	if !ruling.Stands() || !f.is(ruling.SchoolID, ruling.ClassID) || !slices.Contains(ruling.Signals, string(f.Signal)) {
		return false
	}
	before, _ := slices.BinarySearch(f.Days, dayOf(ruling.Made.At, rules)+1)
	return len(f.Days)-before < max(before, daysToReopen)
}

// Occurrence is some check-ins of one day that show a signal.
type Occurrence struct {
	Day               civil.Day
	From, Until       int64 // Unix milliseconds
	Count             int
	Shortest, Longest int64 // the gaps between check-ins, in milliseconds

	surprise float64 // minus the logarithm of the probability that independent children would do this
	routine  bool    // a weekly lesson could look like it
}
