package review

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"daka/services/core/precompute"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
)

// placeStats summarises a place's ledgers, and is kept until the whole campaign has been read.
type placeStats struct {
	Place
	size, division int
	days           []tally // indexed from the campaign's first day
	occurrences    map[Signal][]Occurrence
}

// tally counts one place's check-ins of one day.
type tally struct {
	checkins            int32
	moments             int32 // the number of distinct check-in times
	atNight             [len(nights)]int32
	recorded, corrected int32
	granted             int32 // of corrected, the students who were granted the day one by one
	marked, top, atTop  int32 // check-ins with an earned score, the highest such score, and how many have it
}

// nights are the periods in which few children check in, each with the minimum share of check-ins that is expected in it.
var nights = [...]struct {
	from, until civil.TimeOfDay
	leastChance float64
}{{from: 0, until: 5 * 60, leastChance: 0.02}, {from: 23 * 60, until: civil.EndOfDay, leastChance: 0.1}}

// observer reads a campaign's schools one at a time, and collects each place's statistics.
type observer struct {
	*model.Campaign
	starts []int64 // each day's start, in Unix milliseconds
	places []*placeStats
}

func newObserver(c *model.Campaign, now time.Time) *observer {
	o := &observer{Campaign: c}
	for day := c.First; day <= min(c.Last, c.Today(now)); day++ {
		o.starts = append(o.starts, day.Start(c.Zone).UnixMilli())
	}
	return o
}

func dayOf(at int64, rules scoring.Rules) civil.Day { return rules.Today(time.UnixMilli(at)) }

// hasOwnTime reports whether a check-in's time says anything. Make-ups, and imported rows with only a date, have a placeholder time.
// Waiting taps come in a burst when a class link is posted.
func hasOwnTime(checkin model.Entry, dayStart int64) bool {
	return checkin.Source != model.FromMakeUp && checkin.Source != model.FromWaiting && checkin.MadeAt != dayStart
}

// seat is one student of the school that is being read.
type seat struct {
	place  *placeStats
	name   string // the sort key of teachers' lists
	listed int    // the student's position on the sorted list
}

func (o *observer) read(school precompute.School) {
	var seats []seat
	places, days := map[Place]*placeStats{}, make([][]moment, len(o.starts))
	for child := range school.Children {
		class, _ := school.Classes.Find(child.Class)
		where := placeOf(school.School, class)
		if places[where] == nil {
			places[where] = &placeStats{Place: where, days: make([]tally, len(o.starts)), occurrences: map[Signal][]Occurrence{}}
			places[where].division = o.Divisions.Of(child.Grade)
			o.places = append(o.places, places[where])
		}
		place := places[where]
		place.size++
		for checkin := range child.Checkins(o.Rules) {
			index := int(checkin.Day - o.First)
			if index >= len(days) {
				continue
			}
			place.days[index].add(checkin)
			if hasOwnTime(checkin, o.starts[index]) {
				days[index] = append(days[index], moment{at: checkin.MadeAt, child: int32(len(seats))})
			}
		}
		o.countAdditions(place, child.Entries)
		seats = append(seats, seat{place: place, name: listName(child.Student)})
	}
	setListPositions(seats)
	for index, day := range days {
		slices.SortFunc(day, func(a, b moment) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.child, b.child)) })
		o.readDay(index, day, seats)
	}
}

func listName(student model.Student) string {
	return strings.TrimSpace(student.Class + " " + student.Number + " " + student.Name)
}

func setListPositions(seats []seat) {
	sorted := make([]*seat, len(seats))
	for i := range seats {
		sorted[i] = &seats[i]
	}
	normalize.Sort(sorted, func(s *seat) string { return s.name })
	for place, s := range sorted {
		s.listed = place
	}
}

func (t *tally) add(checkin model.Entry) {
	t.checkins++
	switch score := int32(checkin.Score); checkin.Source {
	case model.FromTeacher:
		t.recorded++
	case model.FromCorrection:
		t.corrected++
		t.granted++
	case model.FromTask, model.FromImport, model.FromPartner:
		t.marked++
		if score > t.top {
			t.top, t.atTop = score, 1
		} else if score == t.top {
			t.atTop++
		}
	}
}

// countAdditions counts credits that staff added as corrections too.
func (o *observer) countAdditions(place *placeStats, entries []model.Entry) {
	for _, entry := range entries {
		index := int(entry.Day - o.First)
		if entry.Kind == scoring.Adjustment && entry.Score > 0 && 0 <= index && index < len(place.days) &&
			!entry.VoidedIn(model.ScoringEntries(entries)) {
			place.days[index].corrected++
		}
	}
}

// readDay examines each place, and also the school as a whole, since a script may mix its classes in any order.
func (o *observer) readDay(index int, day []moment, seats []seat) {
	own, shared := map[*placeStats][]moment{}, map[*placeStats][]Occurrence{}
	for _, m := range day {
		own[seats[m.child].place] = append(own[seats[m.child].place], m)
	}
	for _, s := range evenStretches(day) {
		members := map[*placeStats]int{}
		for _, m := range day[s.first : s.last+1] {
			members[seats[m.child].place]++
		}
		for place, count := range members {
			occurrence := s.occurrence(day)
			occurrence.surprise = s.surprise * float64(count) / float64(occurrence.Count)
			occurrence.Count = count
			shared[place] = append(shared[place], occurrence)
		}
	}
	for place, moments := range own {
		even := shared[place]
		for _, s := range evenStretches(moments) {
			even = append(even, s.occurrence(moments))
		}
		apart := distinct(moments)
		o.note(place, index, RegularGaps, even...)
		o.note(place, index, RosterOrder,
			inOrder(apart, func(child int32) int { return int(child) }), inOrder(apart, func(child int32) int { return seats[child].listed }))
		o.note(place, index, Rush, o.rush(apart, place.size))
		o.countNights(&place.days[index], index, apart)
	}
}

func (s stretch) occurrence(day []moment) Occurrence {
	return Occurrence{
		From: day[s.first].at, Until: day[s.last].at, Count: s.last - s.first + 1, Shortest: s.shortest, Longest: s.longest,
		surprise: s.surprise,
	}
}

// note keeps the most surprising of a day's occurrences, if it reaches minSurprise.
func (o *observer) note(place *placeStats, index int, signal Signal, occurrences ...Occurrence) {
	var best Occurrence
	for _, occurrence := range occurrences {
		if occurrence.Count >= fewestInARow && occurrence.surprise > best.surprise {
			best = occurrence
		}
	}
	if best.surprise < minSurprise {
		return
	}
	clockwork := signal == RegularGaps && best.Longest <= 2*best.Shortest
	best.Day = o.First + civil.Day(index)
	best.routine = signal == Rush || o.inSchoolHours(best.From) && !clockwork
	place.occurrences[signal] = append(place.occurrences[signal], best)
}

func (o *observer) inSchoolHours(at int64) bool {
	clock := time.UnixMilli(at).In(o.Zone).Hour()
	return 7 <= clock && clock < 18
}

// rush finds most of a class checking in within minutes, outside school hours.
func (o *observer) rush(day []moment, size int) Occurrence {
	const span, fewest, surprise = 3 * minute, 12, 16
	most := busiest(day, span)
	if len(most) < max(fewest, size/2) || o.inSchoolHours(most[0].at) {
		return Occurrence{}
	}
	return Occurrence{From: most[0].at, Until: most[len(most)-1].at, Count: len(most), surprise: surprise}
}

func (o *observer) night(index, which int) (from, until int64) {
	day := o.First + civil.Day(index)
	return day.At(nights[which].from, o.Zone).UnixMilli(), day.At(nights[which].until, o.Zone).UnixMilli()
}

func (o *observer) countNights(t *tally, index int, day []moment) {
	t.moments = int32(len(day))
	for which := range nights {
		from, until := o.night(index, which)
		for _, m := range day {
			if from <= m.at && m.at < until {
				t.atNight[which]++
			}
		}
	}
}
