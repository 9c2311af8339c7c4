package privacy

import (
	"cmp"
	"slices"

	"daka/services/domain/model"
)

// UnnamedClasses returns the IDs of the classes that public boards rank but don't name.
//
// A school's total, less its listed classes, is the total of its other students. If those are too few to be named as a school, the
// smallest listed class goes unnamed too, as a small school would. The same holds for the school's share of each division.
func (r Rule) UnnamedClasses(classes []model.ClassSize) map[int64]bool {
	byShare, bySchool := map[share][]model.ClassSize{}, map[int64][]model.ClassSize{}
	for _, class := range classes {
		in := share{schoolID: class.SchoolID, division: r.divisions.Of(class.Grade)}
		byShare[in] = append(byShare[in], class)
		bySchool[class.SchoolID] = append(bySchool[class.SchoolID], class)
	}
	unnamed := map[int64]bool{}
	for _, classes := range byShare {
		r.coverRemainder(classes, unnamed)
	}
	for _, classes := range bySchool {
		r.coverRemainder(classes, unnamed)
	}
	return unnamed
}

// coverRemainder adds one of a group's classes to unnamed, if too few of the group's students are outside its named classes.
func (r Rule) coverRemainder(group []model.ClassSize, unnamed map[int64]bool) {
	var named []model.ClassSize
	var remainder int64
	for _, class := range group {
		if class.Label != "" && class.Enrolled >= SmallestGroup && !unnamed[class.ID] {
			named = append(named, class)
		} else {
			remainder += class.Enrolled
		}
	}
	if remainder == 0 || r.names(remainder) || len(named) == 0 {
		return
	}
	smallest := slices.MinFunc(named, func(a, b model.ClassSize) int {
		return cmp.Or(cmp.Compare(a.Enrolled, b.Enrolled), cmp.Compare(b.ID, a.ID))
	})
	unnamed[smallest.ID] = true
}
