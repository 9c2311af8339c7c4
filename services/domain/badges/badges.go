// Package badges works out a student's badges from their ledger and readings: see Collect.
// Earned badges aren't stored, and no missed day takes one away.
package badges

import (
	"cmp"
	"math"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// The measures that a badge can ask for. The values are stored.
const (
	Days    = "days"    // days checked in
	Run     = "run"     // days in a row
	Right   = "right"   // right answers
	Minutes = "minutes" // minutes read
	Returns = "returns" // check-ins after a gap
)

// Measures lists the measures, in the order of an album.
func Measures() []string { return []string{Days, Run, Right, Minutes, Returns} }

// shipped lists the default badges.
var shipped = []model.Badge{
	{Motif: "sprout", Measure: Days, Need: 1},
	{Motif: "leaf", Measure: Days, Need: 4},
	{Motif: "bamboo", Measure: Days, Need: 9},
	{Motif: "blossom", Measure: Days, Need: 12},
	{Motif: "pine", Measure: Days, Need: 18},
	{Motif: "mountain", Measure: Days, Need: 24},
	{Motif: "sun", Measure: Days, Need: 30},
	{Motif: "star", Measure: Days, Need: 100},
	{Motif: "flame", Measure: Run, Need: 3},
	{Motif: "kite", Measure: Run, Need: 5},
	{Motif: "lantern", Measure: Run, Need: 7},
	{Motif: "boat", Measure: Run, Need: 14},
	{Motif: "moon", Measure: Run, Need: 21},
	{Motif: "key", Measure: Right, Need: 5},
	{Motif: "bulb", Measure: Right, Need: 30},
	{Motif: "crown", Measure: Right, Need: 80},
	{Motif: "book", Measure: Minutes, Need: 30},
	{Motif: "fish", Measure: Minutes, Need: 200},
	{Motif: "pagoda", Measure: Minutes, Need: 500},
	{Motif: "swallow", Measure: Returns, Need: 1},
}

// Motifs lists the icons that a badge can have.
func Motifs() (motifs []string) {
	for _, badge := range shipped {
		motifs = append(motifs, badge.Motif)
	}
	return motifs
}

// Of returns a campaign's badges. Until staff change them, they are the default badges that a child can reach in that campaign, or
// could under its earlier settings.
func Of(c *model.Campaign) []model.Badge {
	if c.Badges != nil {
		return c.Badges
	}
	days, readingCap := max(c.DaysInAll(), c.Peak.Days), max(c.ReadingCap, c.Peak.ReadingCap)
	return slices.DeleteFunc(slices.Clone(shipped), func(badge model.Badge) bool {
		return badge.Need > usualReach(c.Kind, days, readingCap, badge.Measure)
	})
}

// usualReach returns how far a child comes in a measure if each of the days is a good one.
func usualReach(kind model.CampaignKind, days, readingCap int, measure string) int {
	switch {
	case measure == Returns:
		return 1
	case measure == Minutes:
		return days * min(readingCap, usualPerDay[Minutes])
	case measure == Right && kind != model.QuizKind:
		return 0
	default:
		return days * usualPerDay[measure]
	}
}

// isRetired reports whether the campaign's present settings no longer offer one of its badges. days is its DaysInAll.
func isRetired(c *model.Campaign, days int, badge model.Badge) bool {
	if c.Badges != nil {
		return badge.Measure == Minutes && c.ReadingCap == 0
	}
	return badge.Need > usualReach(c.Kind, days, c.ReadingCap, badge.Measure)
}

// usualPerDay is how far a good day takes a child in each measure.
var usualPerDay = map[string]int{Days: 1, Run: 1, Right: 4, Minutes: 30, Returns: 1}

// Progress is a badge with one student's progress towards it.
type Progress struct {
	model.Badge
	Earned   bool
	EarnedOn civil.Day
	retired  bool // only those who have earned it still see it
	Have     int  // the student's total in the badge's measure; for Run, the current run
}

// Album is one student's badges, with the totals behind them.
type Album struct {
	Badges                []Progress
	RightAnswers, Minutes int
	away                  bool // whether the next check-in counts as a return
	DaysLeft              int  // days on which the student can still check in
}

// Collect returns a student's album. Entries and readings must be sorted by day.
func Collect(c *model.Campaign, history scoring.History, entries []model.Entry, readings []model.Reading) Album {
	album := Album{DaysLeft: int(c.Last-c.First+1) - len(history.Days)}
	offered, days := Of(c), c.DaysInAll()
	album.Badges = make([]Progress, len(offered))
	for i, badge := range offered {
		album.Badges[i] = Progress{Badge: badge, retired: isRetired(c, days, badge)}
	}
	var have totals
	for _, day := range history.Days {
		var right int
		var punctual, granted bool
		right, punctual, granted, entries = tally(day.Day, entries)
		for len(readings) > 0 && readings[0].Day < day.Day {
			readings = readings[1:]
		}
		switch {
		case punctual && album.away:
			have.returns++
			album.away = false
		case day.Status == scoring.Pending:
			album.DaysLeft++
		// A day that was made up later still counts as a gap. Otherwise making it up would take a badge away. A granted day is none.
		case !punctual && !granted && day.Status != scoring.Excused && have.days > 0:
			album.away = true
		}
		if day.Status != scoring.CheckedIn {
			continue
		}
		have.days++
		have.run = day.Run
		have.right += right
		if len(readings) > 0 && readings[0].Day == day.Day && !day.Granted {
			have.minutes += readings[0].Minutes
		}
		album.award(have, day.Day)
	}
	have.run = history.Run
	album.RightAnswers = have.right
	album.Minutes = have.minutes
	for i, badge := range album.Badges {
		album.Badges[i].Have = have.of(badge.Measure)
	}
	return album
}

// totals is how far a student has come in each measure.
type totals struct{ days, run, right, minutes, returns int }

func (t totals) of(measure string) int {
	switch measure {
	case Days:
		return t.days
	case Run:
		return t.run
	case Right:
		return t.right
	case Minutes:
		return t.minutes
	case Returns:
		return t.returns
	default:
		return 0
	}
}

func (a *Album) award(have totals, day civil.Day) {
	for i := range a.Badges {
		if badge := &a.Badges[i]; !badge.Earned && have.of(badge.Measure) >= badge.Need {
			badge.Earned, badge.EarnedOn = true, day
		}
	}
}

// tally looks at one day's attempts. It returns their best number of right answers, whether any was made on the day itself, whether
// the day was granted, and the entries of later days.
func tally(day civil.Day, entries []model.Entry) (right int, punctual, granted bool, later []model.Entry) {
	for len(entries) > 0 && entries[0].Day < day {
		entries = entries[1:]
	}
	count := 0
	for count < len(entries) && entries[count].Day == day {
		count++
	}
	voids := model.VoidEntries(entries[:count])
	for _, entry := range entries[:count] {
		if entry.Kind == scoring.Attempt && !entry.VoidedIn(voids) {
			source := entry.Origin(entries[:count])
			right = max(right, entry.RightAnswers)
			punctual = punctual || source != model.FromMakeUp && source != model.FromCorrection && source != model.FromGrant
			granted = granted || source == model.FromGrant
		}
	}
	return right, punctual, granted, entries[count:]
}

// Earned lists the badges that the student has, the latest first.
func (a Album) Earned() []Progress {
	earned := slices.DeleteFunc(slices.Clone(a.Badges), func(badge Progress) bool { return !badge.Earned })
	slices.Reverse(earned)
	slices.SortStableFunc(earned, func(x, y Progress) int { return cmp.Compare(y.EarnedOn, x.EarnedOn) })
	return earned
}

// InReach reports whether a badge is yet to be earned, and still can be. A badge for returning is in reach only after a gap, so that
// no child is tempted to miss a day.
func (a Album) InReach(badge Progress) bool {
	switch lacking := badge.Need - badge.Have; {
	case badge.Earned || badge.retired || a.DaysLeft <= 0:
		return false
	case badge.Measure == Returns:
		return a.away && lacking == 1
	case badge.Measure == Days || badge.Measure == Run:
		return lacking <= a.DaysLeft
	default:
		return true
	}
}

// Shows reports whether the student's album has a place for a badge.
func (a Album) Shows(badge Progress) bool {
	return badge.Earned || a.InReach(badge) || badge.Measure != Returns && !badge.retired
}

// Next returns the badge that the fewest good days would earn.
func (a Album) Next() (next Progress, found bool) {
	least := math.MaxInt
	for _, badge := range a.Badges {
		days := (badge.Need - badge.Have + usualPerDay[badge.Measure] - 1) / usualPerDay[badge.Measure]
		if badge.Measure == Returns {
			days = 0
		}
		if a.InReach(badge) && days < least {
			next, least, found = badge, days, true
		}
	}
	return next, found
}
