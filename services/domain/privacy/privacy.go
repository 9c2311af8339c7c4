// Package privacy decides what may be shown of a child or a small group to anyone outside their school.
// Boards, embeds, pictures, the API, results, bulletins, statistics and reports all ask it.
package privacy

import (
	"maps"
	"slices"
	"strings"

	"daka/services/domain/model"
)

// SmallestGroup is the fewest students who are given an average, a mention in a bulletin or a figure in a report.
const SmallestGroup = 10

// Rule is the rule for one campaign with its present classes.
type Rule struct {
	minNamed  int64
	divisions model.Divisions
	schools   map[int64]group
	shares    map[share]group
}

// share is one school's part of one division. The students who are in no division are a share too,
// since their absence from the divisions' boards sets them apart as well.
type share struct {
	schoolID int64
	division int
}

type group struct{ students, classes int64 }

func (g group) plus(class model.ClassSize) group {
	g.students += class.Enrolled
	if class.Label != "" && class.Enrolled > 0 {
		g.classes++
	}
	return g
}

// New returns the rule for the schools of some classes. It names no other school.
func New(campaign *model.Campaign, classes []model.ClassSize) Rule {
	r := Rule{
		minNamed: int64(campaign.MinNamedSchool), divisions: campaign.Divisions,
		schools: map[int64]group{}, shares: map[share]group{},
	}
	for _, class := range classes {
		in := share{schoolID: class.SchoolID, division: campaign.Divisions.Of(class.Grade)}
		r.schools[class.SchoolID], r.shares[in] = r.schools[class.SchoolID].plus(class), r.shares[in].plus(class)
	}
	return r
}

// names makes an exception of a minimum of 1, with which even a school without students is named.
func (r Rule) names(students int64) bool { return students >= r.minNamed || r.minNamed <= 1 }

// NamesSchool reports whether a whole school's figures may stand beside its name, and so whether it has a page.
func (r Rule) NamesSchool(schoolID int64) bool { return r.names(r.schools[schoolID].students) }

// NamesSchoolIn is NamesSchool for a board of one division, or with 0 for a board of all.
func (r Rule) NamesSchoolIn(schoolID int64, division int) bool {
	if division == 0 {
		return r.NamesSchool(schoolID)
	}
	return r.names(r.shares[share{schoolID: schoolID, division: division}].students)
}

// TooSmall reports whether a school has students, but too few for their figures to be shown to a district's observer.
func TooSmall(campaign *model.Campaign, students int64) bool {
	return 0 < students && students < int64(campaign.MinNamedSchool)
}

// Mentions reports whether a bulletin may name a school.
func (r Rule) Mentions(schoolID int64) bool {
	return r.NamesSchool(schoolID) && r.schools[schoolID].students >= SmallestGroup
}

// SmallestMentioned returns the fewest students of a school that a bulletin names, or that has a report of its own.
func SmallestMentioned(campaign *model.Campaign) int64 {
	return int64(max(SmallestGroup, campaign.MinNamedSchool))
}

// Child is a student as the rule needs them.
type Child struct {
	Name       string
	PublicName bool // the guardian's choice
	SchoolID   int64
	School     string
	Division   int
}

// ChildOf returns a student as the rule needs them.
func (r Rule) ChildOf(s model.Student) Child {
	return Child{Name: s.Name, PublicName: s.PublicName, SchoolID: s.SchoolID, School: s.School, Division: r.divisions.Of(s.Grade)}
}

// Withheld says what is kept back of a child, whatever their guardian chose.
type Withheld struct {
	// Name is kept back if the school has several classes but only one in the division, which would give the class away.
	Name bool
	// School is kept back if it has too few students, in all or in the division.
	School bool
}

// Withheld holds for every board alike, since a row can be found again on another by its score.
func (r Rule) Withheld(child Child) Withheld {
	own := r.shares[share{schoolID: child.SchoolID, division: child.Division}]
	return Withheld{Name: own.classes == 1 && r.schools[child.SchoolID].classes > 1, School: !r.names(own.students)}
}

// Show returns the masked name and the school that stand for a child in public. Either may be empty.
func (r Rule) Show(child Child) (name, school string) {
	withheld := r.Withheld(child)
	if child.PublicName && !withheld.Name {
		name = Mask(child.Name)
	}
	if !withheld.School {
		school = child.School
	}
	return name, school
}

// Mask hides the middle of a name: 张* or 张*丰. No name stays none.
func Mask(name string) string {
	switch letters := []rune(name); len(letters) {
	case 0:
		return ""
	case 1:
		return "*"
	case 2:
		return string(letters[0]) + "*"
	default:
		return string(letters[0]) + strings.Repeat("*", min(len(letters)-2, 2)) + string(letters[len(letters)-1])
	}
}

// Extent lists, by id, the schools of which something is withheld.
type Extent struct {
	Small     []int64 // that go unnamed, in all or in a division
	LoneClass []int64 // that have a class whose children go unnamed
}

// Extent covers the schools that have students.
func (r Rule) Extent() Extent {
	small, lone := map[int64]bool{}, map[int64]bool{}
	for in, g := range r.shares {
		withheld := r.Withheld(Child{SchoolID: in.schoolID, Division: in.division})
		if g.students > 0 && withheld.School {
			small[in.schoolID] = true
		}
		if withheld.Name {
			lone[in.schoolID] = true
		}
	}
	return Extent{Small: slices.Sorted(maps.Keys(small)), LoneClass: slices.Sorted(maps.Keys(lone))}
}
