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

// observed is what is kept of a place's ledgers until the whole campaign has been read.
type observed struct {
	Place
	size, division int
	days           []tally // from the campaign's first
	sightings      map[Signal][]Occurrence
}

// tally counts one place's check-ins of one day.
type tally struct {
	checkins            int32
	moments             int32 // their distinct times
	atNight             [len(nights)]int32
	recorded, corrected int32
	marked, top, atTop  int32 // those whose score was earned, the highest of it, and how many have that
}

// nights are the hours in which few children check in, with the least share of them that is taken to.
var nights = [...]struct {
	from, until civil.TimeOfDay
	leastChance float64
}{{0, 5 * 60, 0.02}, {23 * 60, civil.EndOfDay, 0.1}}

// observer reads a campaign's schools, one after the other.
type observer struct {
	*model.Campaign
	starts []int64 // of each day
	places []*observed
}

func newObserver(c *model.Campaign, now time.Time) *observer {
	o := &observer{Campaign: c}
	for day := c.First; day <= min(c.Last, c.Today(now)); day++ {
		o.starts = append(o.starts, day.Start(c.Zone).UnixMilli())
	}
	return o
}

func dayOf(at int64, rules scoring.Rules) civil.Day { return rules.Today(time.UnixMilli(at)) }

// hasOwnTime is false for a check-in that was given a time for want of one: a make-up's, or that of a bare date.
func hasOwnTime(checkin model.Entry, dayStart int64) bool {
	return checkin.Source != model.FromMakeUp && checkin.MadeAt != dayStart
}

// seat is one student of the school that is being read.
type seat struct {
	place  *observed
	name   string // by which teachers' lists are sorted
	listed int    // their place on those
}

func (o *observer) read(school precompute.School) {
	var seats []seat
	places, days := map[Place]*observed{}, make([][]moment, len(o.starts))
	for child := range school.Children {
		class, _ := school.Classes.Find(child.Class)
		where := placeOf(school.School, class)
		if places[where] == nil {
			places[where] = &observed{Place: where, days: make([]tally, len(o.starts)), sightings: map[Signal][]Occurrence{}}
			places[where].division = o.Divisions.Of(child.Grade)
			o.places = append(o.places, places[where])
		}
		place := places[where]
		place.size++
		for checkin := range child.Checkins(o.Rules) {
			if index := int(checkin.Day - o.First); index < len(days) {
				if place.days[index].add(checkin); hasOwnTime(checkin, o.starts[index]) {
					days[index] = append(days[index], moment{at: checkin.MadeAt, child: int32(len(seats))})
				}
			}
		}
		o.countAdditions(place, child.Entries)
		seats = append(seats, seat{place: place, name: listName(child.Student)})
	}
	list(seats)
	for index, day := range days {
		slices.SortFunc(day, func(a, b moment) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.child, b.child)) })
		o.readDay(index, day, seats)
	}
}

func listName(student model.Student) string {
	return strings.TrimSpace(student.Class + " " + student.Number + " " + student.Name)
}

func list(seats []seat) {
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
	case model.FromTask, model.FromImport, model.FromPartner:
		if t.marked++; score > t.top {
			t.top, t.atTop = score, 1
		} else if score == t.top {
			t.atTop++
		}
	}
}

// countAdditions counts credits that staff added as corrections too.
func (o *observer) countAdditions(place *observed, entries []model.Entry) {
	for _, entry := range entries {
		index := int(entry.Day - o.First)
		if entry.Kind == scoring.Adjustment && entry.Score > 0 && 0 <= index && index < len(place.days) &&
			!entry.VoidedIn(model.ScoringEntries(entries)) {
			place.days[index].corrected++
		}
	}
}

// readDay looks at each place, and at the school as one, since a script may take its classes in any order.
func (o *observer) readDay(index int, day []moment, seats []seat) {
	own, shared := map[*observed][]moment{}, map[*observed][]Occurrence{}
	for _, m := range day {
		own[seats[m.child].place] = append(own[seats[m.child].place], m)
	}
	for _, s := range evenStretches(day) {
		members := map[*observed]int{}
		for _, m := range day[s.first : s.last+1] {
			members[seats[m.child].place]++
		}
		for place, count := range members {
			sighting := s.sighting(day)
			sighting.surprise, sighting.Count = s.surprise*float64(count)/float64(sighting.Count), count
			shared[place] = append(shared[place], sighting)
		}
	}
	for place, moments := range own {
		even := shared[place]
		for _, s := range evenStretches(moments) {
			even = append(even, s.sighting(moments))
		}
		apart := distinct(moments)
		o.note(place, index, RegularGaps, even...)
		o.note(place, index, RosterOrder,
			inOrder(apart, func(child int32) int { return int(child) }), inOrder(apart, func(child int32) int { return seats[child].listed }))
		o.note(place, index, Rush, o.rush(apart, place.size))
		o.countNights(&place.days[index], index, apart)
	}
}

func (s stretch) sighting(day []moment) Occurrence {
	return Occurrence{
		From: day[s.first].at, Until: day[s.last].at, Count: s.last - s.first + 1, Shortest: s.shortest, Longest: s.longest,
		surprise: s.surprise,
	}
}

// note keeps the plainest of a day's sightings, if that is remarkable.
func (o *observer) note(place *observed, index int, signal Signal, sightings ...Occurrence) {
	var best Occurrence
	for _, sighting := range sightings {
		if sighting.Count >= fewestInARow && sighting.surprise > best.surprise {
			best = sighting
		}
	}
	if best.surprise < remarkable {
		return
	}
	clockwork := signal == RegularGaps && best.Longest <= 2*best.Shortest
	best.Day, best.routine = o.First+civil.Day(index), signal == Rush || o.inSchoolHours(best.From) && !clockwork
	place.sightings[signal] = append(place.sightings[signal], best)
}

func (o *observer) inSchoolHours(at int64) bool {
	clock := time.UnixMilli(at).In(o.Zone).Hour()
	return 7 <= clock && clock < 18
}

// rush finds most of a class checking in at once, while it isn't together.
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
