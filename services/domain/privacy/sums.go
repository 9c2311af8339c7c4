package privacy

import (
	"maps"
	"slices"

	"daka/services/domain/model"
)

// The rules in this file keep a small figure from being found by subtraction.

// SmallSchools finds the schools that are too small for a report of their own, given each school's number of students. A total less
// all other schools would reveal their figures, so they are pooled, or left out if even the pool is too small. Schools that go unnamed
// in public get a separate pool, since the public figures of the other small schools could be subtracted too.
func SmallSchools(campaign *model.Campaign, students map[int64]int64) (pools [][]int64, leftOut []int64) {
	smallest := SmallestMentioned(campaign)
	for _, unnamed := range []bool{false, true} {
		var schools []int64
		var together int64
		for _, id := range slices.Sorted(maps.Keys(students)) {
			if size := students[id]; 0 < size && size < smallest && TooSmall(campaign, size) == unnamed {
				schools = append(schools, id)
				together += size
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
