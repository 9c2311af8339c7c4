package rankings

import (
	"slices"

	"daka/services/domain/model"
	"daka/services/storage/boardstore"
)

// entrants lists the groups that a resolved query may rank, with their enrolments.
func (t *table) entrants(query Query) []entrant {
	d := t.directory
	wanted, schools := d.areaOf(query), d.schools
	if query.School != 0 {
		schools = []model.SchoolSize{*d.schoolByID[query.School]}
	}
	var entrants []entrant
	districtAt := map[string]int{}
	for i := range schools {
		school := &schools[i]
		if wanted.district != "" && wanted.district != school.District {
			continue
		}
		switch unit := query.Kind.Unit(); {
		case unit == Class:
			for _, class := range d.classesOf[school.SchoolID] {
				if class.Label != "" && wanted.holds(d.classes[class.ID].area) {
					entrants = append(entrants, entrant{
						Member: boardstore.Member{ID: class.ID}, name: class.Label, school: school, size: t.classSize(class.ID),
					})
				}
			}
		case unit == School:
			entrants = append(entrants, entrant{
				Member: boardstore.Member{ID: school.SchoolID}, name: school.School, school: school,
				size: t.schoolSize(school.SchoolID, wanted.division),
			})
		case school.District != "":
			if d.districtIDs[school.District] == school.SchoolID {
				districtAt[school.District] = len(entrants)
				entrants = append(entrants, entrant{
					Member: boardstore.Member{ID: school.SchoolID}, name: school.District, school: school,
				})
			}
			district := &entrants[districtAt[school.District]]
			district.size = district.plus(t.schoolSize(school.SchoolID, wanted.division))
		}
	}
	return entrants
}

// memberOf returns the id of the class, school or district that a class counts towards, or 0.
func (d *directory) memberOf(unit Unit, group boardstore.Group) int64 {
	switch unit {
	case Class:
		return group.Class
	case District:
		return d.districtIDs[d.classInfoOf(group).district]
	default:
		return group.School
	}
}

// classOf returns a student's class. If the class is newer than the directory, only SchoolID is set.
func (d *directory) classOf(student model.Student) model.ClassSize {
	classes := d.classesOf[student.SchoolID]
	if at := slices.IndexFunc(classes, func(class model.ClassSize) bool { return class.Label == student.Class }); at >= 0 {
		return classes[at]
	}
	return model.ClassSize{SchoolID: student.SchoolID}
}

func groupOf(class model.ClassSize) boardstore.Group {
	return boardstore.Group{School: class.SchoolID, Class: class.ID}
}
