package rankings

import (
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// maxSchoolID keeps a damaged snapshot from filling the memory.
const maxSchoolID = 1 << 24

// dayTally adds up the snapshots of one day. A chart of a fortnight has millions of cells, so it reads what encodeCells wrote in place,
// and counts in a slice.
type dayTally struct {
	bySchool []int64 // check-ins, by school ID
}

func (t *dayTally) add(snapshot store.PeriodSnapshot) error {
	if snapshot.Scores == nil {
		return nil
	}
	u, school := boardstore.Unpacker{Rest: snapshot.Scores}, int64(0)
	var fields [5]int64 // the steps in ID, school and class, then credits and days
	for range u.Length() {
		u.Numbers(fields[:])
		if school += fields[1]; school < 0 || school > maxSchoolID {
			return boardstore.ErrDamaged
		}
		for int64(len(t.bySchool)) <= school {
			t.bySchool = append(t.bySchool, 0)
		}
		t.bySchool[school] += fields[4]
	}
	return u.Err
}

func (t *dayTally) count() dayCount {
	count := dayCount{bySchool: map[int64]int64{}}
	for school, checkins := range t.bySchool {
		if checkins != 0 {
			count.checkins += checkins
			count.bySchool[int64(school)] = checkins
		}
	}
	return count
}
