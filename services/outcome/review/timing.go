package review

import (
	"math"
	"slices"
	"time"
)

// The tests in this file look at one day's check-ins, sorted by time. docs/campaigns/fair-play.md gives their reasons.

const (
	second = int64(time.Second / time.Millisecond)
	minute = 60 * second
	hour   = 60 * minute

	// fewestInARow is more check-ins than a family with one phone makes, or a teacher who records a few children.
	fewestInARow = 9
	// minSurprise is the least surprise that counts as an occurrence: a probability of about one in 400,000.
	minSurprise = 13.0
)

// moment is one check-in.
type moment struct {
	at    int64
	child int32 // the student's index, in the order in which the school's students were added
}

// stretch is a day's moments from index first to index last.
type stretch struct {
	first, last       int
	shortest, longest int64
	surprise          float64
}

// evenStretches finds runs of evenly spaced check-ins: with no long pause, and no two at the same time.
func evenStretches(day []moment) (found []stretch) {
	const strays = 5 // unrelated check-ins that may happen to come just before a run
	for first := 0; first+fewestInARow <= len(day); first++ {
		best := evenFrom(day, first)
		if best.surprise < minSurprise {
			continue
		}
		for later := first + 1; later <= first+strays; later++ {
			if other := evenFrom(day, later); other.surprise > best.surprise {
				best = other
			}
		}
		found = append(found, best)
		first = best.last
	}
	return found
}

func evenFrom(day []moment, first int) (best stretch) {
	const widest, slowest = 6, 10 * minute
	s := stretch{first: first, shortest: math.MaxInt64}
	grain := grainOf(day[first].at)
	for s.last = first + 1; s.last < len(day); s.last++ {
		gap := day[s.last].at - day[s.last-1].at
		s.shortest = min(s.shortest, gap)
		s.longest = max(s.longest, gap)
		grain = min(grain, grainOf(day[s.last].at))
		if gap == 0 || s.longest > min(slowest, widest*s.shortest) {
			break
		}
		if count := s.last - first + 1; count >= fewestInARow {
			// Two of the gaps only set the bounds.
			s.surprise = -float64(count-3) * math.Log(chanceOfGap(float64(s.shortest)-float64(grain)/2, float64(s.longest)+float64(grain)/2))
			if s.surprise > best.surprise {
				best = s
			}
		}
	}
	return best
}

// grainOf returns the unit that a time may have been rounded to, as times from a spreadsheet often are.
func grainOf(at int64) int64 {
	for _, grain := range [...]int64{5 * minute, minute, second} {
		if at%grain == 0 {
			return grain
		}
	}
	return 1
}

// chanceOfGap returns the highest probability that a gap falls between two bounds, over all rates of independent arrivals.
func chanceOfGap(least, most float64) float64 {
	rate := math.Log(most/least) / (most - least)
	return math.Exp(-rate*least) - math.Exp(-rate*most)
}

// distinct keeps one check-in per distinct time, since the check-ins of a batch share theirs.
func distinct(day []moment) []moment {
	return slices.CompactFunc(slices.Clone(day), func(a, b moment) bool { return a.at == b.at })
}

// inOrder finds the burst of check-ins that follows the order of a list most closely, forwards or backwards.
func inOrder(day []moment, placeOnList func(child int32) int) (best Occurrence) {
	for _, pause := range [...]int64{minute, 5 * minute, 24 * hour} {
		for first, end := 0, 1; first < len(day); end++ {
			if end < len(day) && day[end].at-day[end-1].at <= pause {
				continue
			}
			if sitting := day[first:end]; len(sitting) >= fewestInARow {
				if found := ordered(sitting, placeOnList); found.surprise > best.surprise {
					best = found
				}
			}
			first = end
		}
	}
	return best
}

// ordered measures the longest rising or falling subsequence of list positions in a burst of check-ins.
func ordered(sitting []moment, placeOnList func(child int32) int) Occurrence {
	var rising, falling []int // for each length, the smallest position that ends such a subsequence
	extend := func(ends []int, place int) []int {
		at, _ := slices.BinarySearch(ends, place)
		return slices.Replace(ends, at, min(at+1, len(ends)), place)
	}
	for _, m := range sitting {
		rising, falling = extend(rising, placeOnList(m.child)), extend(falling, -placeOnList(m.child))
	}
	count := max(len(rising), len(falling))
	if count < fewestInARow || 2*count <= len(sitting) {
		return Occurrence{}
	}
	// A given subset of count check-ins is in order with probability 1/count!, and there are C(len, count) such subsets.
	surprise := 2*logFactorial(count) + logFactorial(len(sitting)-count) - logFactorial(len(sitting))
	return Occurrence{From: sitting[0].at, Until: sitting[len(sitting)-1].at, Count: count, surprise: surprise}
}

func logFactorial(n int) float64 {
	log, _ := math.Lgamma(float64(n + 1))
	return log
}

// busiest returns the largest run of check-ins that fits within a span of time.
func busiest(day []moment, span int64) (most []moment) {
	for first, end := 0, 1; end <= len(day); end++ {
		for day[end-1].at-day[first].at > span {
			first++
		}
		if end-first > len(most) {
			most = day[first:end]
		}
	}
	return most
}

// surpriseOfShare returns minus the logarithm of the Chernoff bound on at least count successes in of trials, each with the given chance.
func surpriseOfShare(count, of int, chance float64) (surprise float64) {
	share := float64(count) / float64(of)
	if share <= chance {
		return 0
	}
	if count < of {
		surprise = float64(of-count) * math.Log((1-share)/(1-chance))
	}
	return surprise + float64(count)*math.Log(share/chance)
}
