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

// smallestClass is the least that shows a pattern of its own.
const smallestClass = 10

// Place is a class or, with no ClassID, those of a school's students whose class is smaller, or who have none.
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

// is goes by ids alone, since names change, and a class keeps its own when its school is merged.
func (p Place) is(schoolID, classID int64) bool {
	return p.ClassID == classID && (classID != 0 || p.SchoolID == schoolID)
}

// Flag is one signal in one place, with its evidence. It says nothing of any one child.
type Flag struct {
	Place
	Signal    Signal
	Days      []civil.Day // on which it was seen
	Count, Of int         // the check-ins that it concerns, and those that they are among
	Usual     float64     // that share in the rest of the campaign, if the signal isn't Timed
	Example   Occurrence  // the plainest, if it is
}

// Share returns Count as a part of Of.
func (f Flag) Share() float64 { return min(1, float64(f.Count)/float64(max(1, f.Of))) }

// doubt weighs a flag. Times are harder to explain than shares, and more check-ins than fewer.
func (f Flag) doubt() float64 {
	if f.Signal.Timed() {
		return 2 * (1 + f.Share())
	}
	return 1 + f.Share()
}

// daysToReopen is the fewest new days of evidence that bring a settled flag back.
const daysToReopen = 5

// settledBy reports whether a ruling has dealt with the flag. That lasts until there is as much new evidence as there was old.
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
	Shortest, Longest int64 // gap, in milliseconds

	surprise float64 // minus the logarithm of the chance that children on their own would do so
	routine  bool    // a weekly lesson could look like it
}
