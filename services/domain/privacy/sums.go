package privacy

import (
	"cmp"
	"maps"
	"slices"

	"daka/services/domain/model"
)

// The rules in this file keep a small figure from being found by subtraction.

// SmallSchools sorts out those that have no report of their own, given each school's students. A sum less all other schools would
// give their figures, so they are pooled, or left out if they are few even together. Those that go unnamed in public have a pool
// apart, since the public figures of the others could be subtracted too.
func SmallSchools(campaign *model.Campaign, students map[int64]int64) (pools [][]int64, leftOut []int64) {
	smallest := SmallestMentioned(campaign)
	for _, unnamed := range []bool{false, true} {
		var schools []int64
		var together int64
		for _, id := range slices.Sorted(maps.Keys(students)) {
			if size := students[id]; 0 < size && size < smallest && TooSmall(campaign, size) == unnamed {
				schools, together = append(schools, id), together+size
			}
		}
		if together >= smallest {
			pools = append(pools, schools)
		} else {
			leftOut = append(leftOut, schools...)
		}
	}
	return pools, leftOut
}

// Few reports whether a count of students is too small to be shown.
func Few(students int64) bool { return 0 < students && students < SmallestGroup }

// Cover chooses further counts to hide, until the Few among some counts can't be told from their total. It takes the smallest
// first, and none before the index from. If even all of them wouldn't do, it returns false.
func Cover(counts []int64, from int) (hidden []int, ok bool) {
	var few, sum int64
	var others []int
	for i, count := range counts {
		if Few(count) {
			few, sum = few+1, sum+count
		} else if count > 0 && i >= from {
			others = append(others, i)
		}
	}
	if few == 0 || few > 1 && few < sum && sum < few*(SmallestGroup-1) {
		return nil, true
	}
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })
	for taken, i := range others {
		// At its least, the sum could be made in only one way.
		if sum += counts[i]; sum > few+int64(taken+1)*SmallestGroup {
			return others[:taken+1], true
		}
	}
	return others, false
}
