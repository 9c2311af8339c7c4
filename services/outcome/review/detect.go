package review

import (
	"cmp"
	"math"
	"slices"

	"daka/services/platform/civil"
)

// findings are all that a review of a campaign found.
type findings struct {
	Flags []Flag
	Usual Place // one without a flag, to compare with; zero if there is none
}

// convincing is the surprise that makes a flag.
const convincing = 20.0

// judge compares each place with the rest of the campaign.
func (o *observer) judge() (found findings) {
	o.noteNights()
	marks, whole := o.fullMarks(), sumOf(o.places...)
	var plain []*observed
	for _, place := range o.places {
		flags := slices.Concat(o.timedFlags(place), o.perfectFlag(place, marks), o.staffFlags(place, whole))
		if found.Flags = append(found.Flags, flags...); len(flags) == 0 {
			plain = append(plain, place)
		}
	}
	found.Usual = usualOf(plain)
	return found
}

type sums struct{ checkins, moments, recorded, corrected int }

func sumOf(places ...*observed) (s sums) {
	for _, place := range places {
		for _, day := range place.days {
			s.checkins += int(day.checkins)
			s.moments += int(day.moments)
			s.recorded += int(day.recorded)
			s.corrected += int(day.corrected)
		}
	}
	return s
}

// usualOf returns the place of middling turnout, among those whose check-ins have times of their own.
func usualOf(places []*observed) Place {
	turnout := map[*observed]float64{}
	places = slices.DeleteFunc(places, func(place *observed) bool {
		own := sumOf(place)
		turnout[place] = float64(own.checkins) / float64(place.size)
		return place.size < smallestClass || 2*own.moments <= own.checkins
	})
	if len(places) == 0 {
		return Place{}
	}
	slices.SortStableFunc(places, func(a, b *observed) int { return cmp.Compare(turnout[a], turnout[b]) })
	return places[len(places)/2].Place
}

// noteNights takes a night's hours to be twice as busy as they are in the middling place.
func (o *observer) noteNights() {
	const mostChance = 0.25
	var chances [len(nights)]float64
	for which, night := range nights {
		shares := []float64{0}
		for _, place := range o.places {
			var count int32
			for _, day := range place.days {
				count += day.atNight[which]
			}
			if moments := sumOf(place).moments; moments > 0 {
				shares = append(shares, float64(count)/float64(moments))
			}
		}
		slices.Sort(shares)
		chances[which] = min(max(2*shares[len(shares)/2], night.leastChance), mostChance)
	}
	for _, place := range o.places {
		for index, day := range place.days {
			var sightings []Occurrence
			for which, count := range day.atNight {
				if count >= fewestInARow {
					from, until := o.night(index, which)
					surprise := surpriseOfShare(int(count), int(day.moments), chances[which])
					sightings = append(sightings, Occurrence{From: from, Until: until, Count: int(count), surprise: surprise})
				}
			}
			o.note(place, index, NightBurst, sightings...)
		}
	}
}

func (o *observer) timedFlags(place *observed) (flags []Flag) {
	for _, signal := range []Signal{RegularGaps, RosterOrder, NightBurst, Rush} {
		sightings := place.sightings[signal]
		if weigh(sightings) < convincing || signal == Rush && len(flags) > 0 { // which would only repeat them
			continue
		}
		flag := Flag{Place: place.Place, Signal: signal, Of: sumOf(place).checkins}
		for _, sighting := range sightings {
			flag.Days, flag.Count = append(flag.Days, sighting.Day), flag.Count+sighting.Count
			if sighting.surprise >= flag.Example.surprise {
				flag.Example = sighting
			}
		}
		flags = append(flags, flag)
	}
	return flags
}

// weigh adds up sightings, less what so many days of so many classes throw up by chance, and less one lesson in each week.
func weigh(sightings []Occurrence) (surprise float64) {
	const byChance = 9
	lessons := map[civil.Day]bool{}
	for _, sighting := range sightings {
		if week := sighting.Day.Monday(); sighting.routine && !lessons[week] {
			lessons[week] = true
		} else {
			surprise += sighting.surprise - byChance
		}
	}
	return surprise
}

// paper is one day in one division, whose task may differ from the others'.
type paper struct{ day, division int }

// mark is a paper's full marks, and how many attempts there were and had them.
type mark struct{ full, marked, perfect int32 }

func (t tally) perfect(m mark) int32 {
	if t.top < m.full {
		return 0
	}
	return t.atTop
}

// fullMarks takes the score that the best tenth of places reach, since an import doesn't say what could be had.
func (o *observer) fullMarks() map[paper]mark {
	tallies := map[paper][]*tally{}
	for _, place := range o.places {
		for index := range place.days {
			if key := (paper{day: index, division: place.division}); place.days[index].marked > 0 {
				tallies[key] = append(tallies[key], &place.days[index])
			}
		}
	}
	marks := map[paper]mark{}
	for key, all := range tallies {
		slices.SortFunc(all, func(a, b *tally) int { return cmp.Compare(b.top, a.top) })
		m := mark{full: all[len(all)/10].top}
		for _, t := range all {
			m.marked, m.perfect = m.marked+t.marked, m.perfect+t.perfect(m)
		}
		marks[key] = m
	}
	return marks
}

// perfectFlag finds the days in a row on which a place dropped far fewer marks than even an excellent class would.
func (o *observer) perfectFlag(place *observed, marks map[paper]mark) []Flag {
	const excellent, mostMisses, suspect = 3, 0.2, 8
	var best, run Flag
	var bestSurprise, surprise, usual float64
	for index, day := range place.days {
		all := marks[paper{day: index, division: place.division}]
		perfect, others := day.perfect(all), all.marked-day.marked
		othersPerfect := float64(all.perfect-perfect) / float64(others)
		if day.marked == 0 || others < smallestClass || othersPerfect == 1 {
			continue
		}
		misses := min((1-othersPerfect)/excellent, mostMisses)
		surprise += float64(perfect)*math.Log((1-misses/suspect)/(1-misses)) - float64(day.marked-perfect)*math.Log(suspect)
		if surprise <= 0 {
			run, surprise, usual = Flag{}, 0, 0
			continue
		}
		run.Days, run.Count, run.Of = append(run.Days, o.First+civil.Day(index)), run.Count+int(perfect), run.Of+int(day.marked)
		if usual += othersPerfect; surprise > bestSurprise {
			best, bestSurprise = run, surprise
			best.Place, best.Signal, best.Usual = place.Place, Perfect, usual/float64(len(run.Days))
		}
	}
	if bestSurprise < convincing {
		return nil
	}
	return []Flag{best}
}

// staffFlags finds where much of what was credited didn't come from the children.
func (o *observer) staffFlags(place *observed, whole sums) (flags []Flag) {
	const fewestDays, fewestCorrections = 3, 20
	own := sumOf(place)
	others := float64(max(1, whole.checkins-own.checkins))
	recorded := Flag{Place: place.Place, Signal: Recorded, Count: own.recorded, Of: own.checkins}
	corrected := Flag{Place: place.Place, Signal: Corrected, Count: own.corrected, Of: own.checkins}
	recorded.Usual, corrected.Usual = float64(whole.recorded-own.recorded)/others, float64(whole.corrected-own.corrected)/others
	for index, day := range place.days {
		if day.recorded >= int32(max(fewestInARow, place.size/4)) {
			recorded.Days = append(recorded.Days, o.First+civil.Day(index))
		}
		if day.corrected > 0 {
			corrected.Days = append(corrected.Days, o.First+civil.Day(index))
		}
	}
	if len(recorded.Days) >= fewestDays && recorded.Share() >= 0.25 {
		flags = append(flags, recorded)
	}
	if corrected.Count >= fewestCorrections && corrected.Share() >= 0.1 {
		flags = append(flags, corrected)
	}
	return flags
}
