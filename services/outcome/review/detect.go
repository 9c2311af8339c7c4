package review

import (
	"cmp"
	"math"
	"slices"

	"daka/services/platform/civil"
)

// findings is the result of reviewing a campaign. It is stored as JSON, so its field names and those of Flag must not change.
type findings struct {
	Flags []Flag
	Usual Place // a typical place without flags, for comparison; zero if there is none
}

// flagThreshold is the total surprise at which a signal becomes a flag.
const flagThreshold = 20.0

// detectFlags compares each place with the rest of the campaign.
func (o *observer) detectFlags() (found findings) {
	o.noteNights()
	marks, whole := o.fullMarks(), sumOf(o.places...)
	var plain []*placeStats
	for _, place := range o.places {
		flags := slices.Concat(o.timedFlags(place), o.perfectFlag(place, marks), o.staffFlags(place, whole))
		found.Flags = append(found.Flags, flags...)
		if len(flags) == 0 {
			plain = append(plain, place)
		}
	}
	found.Usual = usualOf(plain)
	return found
}

type sums struct{ checkins, moments, recorded, corrected int }

func sumOf(places ...*placeStats) (s sums) {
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

// usualOf returns the place with the median turnout, among those where most check-ins have distinct times.
func usualOf(places []*placeStats) Place {
	turnout := map[*placeStats]float64{}
	places = slices.DeleteFunc(places, func(place *placeStats) bool {
		own := sumOf(place)
		turnout[place] = float64(own.checkins) / float64(place.size)
		return place.size < smallestClass || 2*own.moments <= own.checkins
	})
	if len(places) == 0 {
		return Place{}
	}
	slices.SortStableFunc(places, func(a, b *placeStats) int { return cmp.Compare(turnout[a], turnout[b]) })
	return places[len(places)/2].Place
}

// noteNights records night bursts. It expects each night period to have twice the share of check-ins that it has in the median place.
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
			var occurrences []Occurrence
			for which, count := range day.atNight {
				if count >= fewestInARow {
					from, until := o.night(index, which)
					surprise := surpriseOfShare(int(count), int(day.moments), chances[which])
					occurrences = append(occurrences, Occurrence{From: from, Until: until, Count: int(count), surprise: surprise})
				}
			}
			o.note(place, index, NightBurst, occurrences...)
		}
	}
}

func (o *observer) timedFlags(place *placeStats) (flags []Flag) {
	for _, signal := range []Signal{RegularGaps, RosterOrder, NightBurst, Rush} {
		occurrences := place.occurrences[signal]
		if totalSurprise(occurrences) < flagThreshold || signal == Rush && len(flags) > 0 { // a rush would only repeat the other flags
			continue
		}
		flag := Flag{Place: place.Place, Signal: signal, Of: sumOf(place).checkins}
		for _, occurrence := range occurrences {
			flag.Days = append(flag.Days, occurrence.Day)
			flag.Count += occurrence.Count
			if occurrence.surprise >= flag.Example.surprise {
				flag.Example = occurrence
			}
		}
		flags = append(flags, flag)
	}
	return flags
}

// totalSurprise sums the surprise of occurrences. It discounts each for what so many days and classes produce by chance, and ignores one
// per week that could be a lesson.
func totalSurprise(occurrences []Occurrence) (surprise float64) {
	const byChance = 9
	lessons := map[civil.Day]bool{}
	for _, occurrence := range occurrences {
		if week := occurrence.Day.Monday(); occurrence.routine && !lessons[week] {
			lessons[week] = true
		} else {
			surprise += occurrence.surprise - byChance
		}
	}
	return surprise
}

// paper identifies one day's task in one division, which may differ from other divisions' tasks.
type paper struct{ day, division int }

// paperStats holds a paper's full marks, the number of marked attempts, and how many of them had full marks.
type paperStats struct{ full, marked, perfect int32 }

func (t tally) perfect(m paperStats) int32 {
	if t.top < m.full {
		return 0
	}
	return t.atTop
}

// fullMarks estimates each paper's full marks as the score that the best tenth of places reach, since imports don't give the maximum.
func (o *observer) fullMarks() map[paper]paperStats {
	tallies := map[paper][]*tally{}
	for _, place := range o.places {
		for index := range place.days {
			if key := (paper{day: index, division: place.division}); place.days[index].marked > 0 {
				tallies[key] = append(tallies[key], &place.days[index])
			}
		}
	}
	marks := map[paper]paperStats{}
	for key, all := range tallies {
		slices.SortFunc(all, func(a, b *tally) int { return cmp.Compare(b.top, a.top) })
		m := paperStats{full: all[len(all)/10].top}
		for _, t := range all {
			m.marked += t.marked
			m.perfect += t.perfect(m)
		}
		marks[key] = m
	}
	return marks
}

// perfectFlag finds a run of days on which a place lost far fewer marks than even an excellent class would.
func (o *observer) perfectFlag(place *placeStats, marks map[paper]paperStats) []Flag {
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
		run.Days = append(run.Days, o.First+civil.Day(index))
		run.Count += int(perfect)
		run.Of += int(day.marked)
		usual += othersPerfect
		if surprise > bestSurprise {
			best, bestSurprise = run, surprise
			best.Place = place.Place
			best.Signal = Perfect
			best.Usual = usual / float64(len(run.Days))
		}
	}
	if bestSurprise < flagThreshold {
		return nil
	}
	return []Flag{best}
}

// staffFlags flags a place where staff recorded or corrected a large share of the check-ins. One day that was granted to much of
// the place, student by student, is enough: it gets round the rule that only an administrator grants a class a day.
func (o *observer) staffFlags(place *placeStats, whole sums) (flags []Flag) {
	const fewestDays, fewestCorrections = 3, 20
	own := sumOf(place)
	others := float64(max(1, whole.checkins-own.checkins))
	recorded := Flag{Place: place.Place, Signal: Recorded, Count: own.recorded, Of: own.checkins}
	corrected := Flag{Place: place.Place, Signal: Corrected, Count: own.corrected, Of: own.checkins}
	recorded.Usual = float64(whole.recorded-own.recorded) / others
	corrected.Usual = float64(whole.corrected-own.corrected) / others
	many := int32(max(fewestInARow, place.size/4))
	for index, day := range place.days {
		if day.recorded >= many {
			recorded.Days = append(recorded.Days, o.First+civil.Day(index))
		}
		if day.corrected > 0 {
			corrected.Days = append(corrected.Days, o.First+civil.Day(index))
		}
	}
	if len(recorded.Days) >= fewestDays && recorded.Share() >= 0.25 {
		flags = append(flags, recorded)
	}
	grantedToMany := slices.ContainsFunc(place.days, func(day tally) bool { return day.granted >= many })
	if grantedToMany || corrected.Count >= fewestCorrections && corrected.Share() >= 0.1 {
		flags = append(flags, corrected)
	}
	return flags
}
