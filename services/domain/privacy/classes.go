package privacy

import (
	"cmp"
	"slices"

	"daka/services/domain/model"
)

// LeftOutClasses returns the IDs of the classes that are large enough for public boards, but aren't listed there.
//
// A school's total, less its listed classes, is the total of its other students. If those are too few to be named as a school, the
// smallest listed class is left out too. The same holds for the school's share of each division.
func (r Rule) LeftOutClasses(classes []model.ClassSize) map[int64]bool {
	byShare, bySchool := map[share][]model.ClassSize{}, map[int64][]model.ClassSize{}
	for _, class := range classes {
		in := share{schoolID: class.SchoolID, division: r.divisions.Of(class.Grade)}
		byShare[in] = append(byShare[in], class)
		bySchool[class.SchoolID] = append(bySchool[class.SchoolID], class)
	}
	leftOut := map[int64]bool{}
	for _, classes := range byShare {
		r.coverRemainder(classes, leftOut)
	}
	for _, classes := range bySchool {
		r.coverRemainder(classes, leftOut)
	}
	return leftOut
}

// coverRemainder adds one of a group's classes to leftOut, if too few of the group's students are outside its listed classes.
func (r Rule) coverRemainder(group []model.ClassSize, leftOut map[int64]bool) {
	var listed []model.ClassSize
	var remainder int64
	for _, class := range group {
		if class.Label != "" && class.Enrolled >= SmallestGroup && !leftOut[class.ID] {
			listed = append(listed, class)
		} else {
			remainder += class.Enrolled
		}
	}
	if remainder == 0 || r.names(remainder) || len(listed) == 0 {
		return
	}
	smallest := slices.MinFunc(listed, func(a, b model.ClassSize) int {
		return cmp.Or(cmp.Compare(a.Enrolled, b.Enrolled), cmp.Compare(b.ID, a.ID))
	})
	leftOut[smallest.ID] = true
}
