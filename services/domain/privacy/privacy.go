// Package privacy decides what may be shown of a child or a small group to anyone outside their school.
// Boards, embeds, pictures, the API, results, bulletins, statistics and reports all use it. Start with Rule.
package privacy

import (
	"maps"
	"slices"
	"strings"

	"daka/services/domain/model"
)

// SmallestGroup is the fewest students who are given an average, a mention in a bulletin or a figure in a report.
const SmallestGroup = 10

// Rule decides what is public in one campaign, given its present classes.
type Rule struct {
	minNamed  int64
	listed    bool // the sign-up page names every school
	divisions model.Divisions
	schools   map[int64]group
	shares    map[share]group
}

// share is one school's part of one division. The students who are in no division form a share too, since their absence from the
// divisions' boards also sets them apart.
type share struct {
	schoolID int64
	division int
}

type group struct {
	students, classes int64
	largestClass      int64
}

func (g group) plus(class model.ClassSize) group {
	g.students += class.Enrolled
	if class.Label != "" && class.Enrolled > 0 {
		g.classes++
		g.largestClass = max(g.largestClass, class.Enrolled)
	}
	return g
}

// New returns the rule for a campaign with these classes. A school without any of them counts as empty.
func New(campaign *model.Campaign, classes []model.ClassSize) Rule {
	r := Rule{
		minNamed: int64(campaign.MinNamedSchool), listed: campaign.SignUp, divisions: campaign.Divisions,
		schools: map[int64]group{}, shares: map[share]group{},
	}
	for _, class := range classes {
		in := share{schoolID: class.SchoolID, division: campaign.Divisions.Of(class.Grade)}
		r.schools[class.SchoolID], r.shares[in] = r.schools[class.SchoolID].plus(class), r.shares[in].plus(class)
	}
	return r
}

// names reports whether a group is large enough to be named. With a minimum of 1, even a school without students is named.
func (r Rule) names(students int64) bool { return students >= r.minNamed || r.minNamed <= 1 }

// NamesSchool reports whether a whole school's figures may stand beside its name, and so whether it has a page.
func (r Rule) NamesSchool(schoolID int64) bool { return r.names(r.schools[schoolID].students) }

// NamesSchoolIn is like NamesSchool, for one division's board. Division 0 means the board of all divisions.
func (r Rule) NamesSchoolIn(schoolID int64, division int) bool {
	if division == 0 {
		return r.NamesSchool(schoolID)
	}
	return r.names(r.shares[share{schoolID: schoolID, division: division}].students)
}

// NamesDistrict reports whether the district of these schools may be named, and so have boards, in one division or with 0 in all.
// A district of a few children would give their small school away.
func (r Rule) NamesDistrict(schoolIDs []int64, division int) bool {
	var students int64
	for _, id := range schoolIDs {
		if division == 0 {
			students += r.schools[id].students
		} else {
			students += r.shares[share{schoolID: id, division: division}].students
		}
	}
	return students == 0 || r.names(students)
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

// Child holds what the rule needs to know about a student.
type Child struct {
	Name       string
	PublicName bool // the guardian's choice
	SchoolID   int64
	School     string
	Division   int
}

// ChildOf returns what the rule needs to know about a student.
func (r Rule) ChildOf(s model.Student) Child {
	return Child{Name: s.Name, PublicName: s.PublicName, SchoolID: s.SchoolID, School: s.School, Division: r.divisions.Of(s.Grade)}
}

// Withheld says what is kept back of a child, whatever their guardian chose.
type Withheld struct {
	// Name is kept back if the school has several classes but in effect only one in the division, which would give the class away.
	// It is also kept back if the school is Traceable.
	Name bool
	// School is kept back if it has too few students, in all or in the division.
	School bool
	// Traceable says that the school is small, and could be picked out of the sign-up page's list as one that no board names.
	Traceable bool
}

// Withheld says what is kept back of a child. It is the same on every board, since a row can be matched across boards by its score.
func (r Rule) Withheld(child Child) Withheld {
	in := share{schoolID: child.SchoolID, division: child.Division}
	traceable := r.listed && !r.NamesSchool(child.SchoolID)
	return Withheld{Name: r.isLoneClass(in) || traceable, School: !r.names(r.shares[in].students), Traceable: traceable}
}

// isLoneClass reports whether a school has several classes, but in effect only one in a share.
func (r Rule) isLoneClass(in share) bool {
	own := r.shares[in]
	return r.isOneClass(own) && r.schools[in.schoolID].classes > own.classes
}

// isOneClass reports whether a group is a single class, apart from a few strays, who are too few to hide it.
func (r Rule) isOneClass(g group) bool {
	return g.classes == 1 || g.largestClass >= SmallestGroup && !r.names(g.students-g.largestClass)
}

// ListsClasses reports whether a school's classes may be listed in public. In a small school, or one that is in effect a single class,
// the list would say which class a child on the boards is in.
func (r Rule) ListsClasses(schoolID int64) bool {
	school := r.schools[schoolID]
	return school.students == 0 || r.names(school.students) && !r.isOneClass(school)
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

// Mask hides the middle of a name: 张* or 张*丰. An empty name stays empty.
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
	Small     []int64 // schools that go unnamed, overall or in a division
	LoneClass []int64 // schools that have a class whose children go unnamed
}

// Extent lists the schools with students that the rule affects.
func (r Rule) Extent() Extent {
	small, lone := map[int64]bool{}, map[int64]bool{}
	for in, g := range r.shares {
		if g.students > 0 && !r.names(g.students) {
			small[in.schoolID] = true
		}
		if r.isLoneClass(in) {
			lone[in.schoolID] = true
		}
	}
	return Extent{Small: slices.Sorted(maps.Keys(small)), LoneClass: slices.Sorted(maps.Keys(lone))}
}
