package rollover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
)

// SchoolField is the field of a preview that picks a school whose classes are graded one by one.
const SchoolField = "grade_school"

// IsChoice reports whether a form's field holds a choice about the next school year.
func IsChoice(field string) bool {
	return strings.HasPrefix(field, "grade_") || strings.HasPrefix(field, "keep_")
}

// UnstatedClass is a class that has no grade in the source campaign. The grade that it gets here is stored only in the copy.
type UnstatedClass struct {
	ID, SchoolID  int64
	School, Label string
	Grade         int  // in the source's school year; 0 if the class stays as it is
	Chosen        bool // the form gave Grade, which is otherwise the label's likely one
}

// Field names the field that gives this class a grade of its own. Empty follows its LabelGroup, and 0 means no grade.
func (c UnstatedClass) Field() string { return fmt.Sprint("grade_of_", c.ID) }

// LabelGroup is the unstated classes whose labels read alike, such as 301 and 302 in every school. One field grades them all.
type LabelGroup struct {
	Field            string
	Examples         []string
	Classes, Schools int
	Grade            int // 0 if they stay as they are

	likely     int
	lastSchool int64
}

// grader gives grades to unstated classes, from a form or else from their labels.
type grader struct {
	form    map[string]string
	from    *model.Campaign
	check   input.Checker
	groups  map[string]*LabelGroup
	classes []UnstatedClass
}

// graded returns a school's classes with their grades.
func (g *grader) graded(school model.School, classes model.Classes) model.Classes {
	classes = slices.Clone(classes)
	for i, class := range classes {
		if class.Grade != 0 || class.Label == "" {
			continue
		}
		// 2021级 is read in the source's school year, which may be over by the time of the copy.
		guess := class.Parsed.Guess(g.from.First.At(0, g.from.Zone))
		group := g.join(school.ID, class, guess.Grade)
		unstated := UnstatedClass{ID: class.ID, SchoolID: school.ID, School: school.Name, Label: class.Label}
		unstated.Grade = g.read(unstated.Field(), group.Grade)
		unstated.Chosen = g.form[unstated.Field()] != "" || g.form[group.Field] != ""
		g.classes = append(g.classes, unstated)
		if classes[i].Grade = unstated.Grade; unstated.Grade > 0 && guess.Grade > 0 {
			classes[i].Number = guess.Number
		}
	}
	return classes
}

func (g *grader) read(field string, otherwise int) int {
	if g.form[field] == "" {
		return otherwise
	}
	return g.check.Number(field, g.form[field], 0, normalize.LastGrade)
}

// join counts a class in its group, and returns that.
func (g *grader) join(schoolID int64, class model.Class, likely int) *LabelGroup {
	const mostExamples = 3
	field := "grade_label_" + class.Label
	switch {
	case likely > 0 && class.Parsed.Number/100 == likely:
		field = fmt.Sprint("grade_hundreds_", likely)
	case likely > 0:
		field = fmt.Sprint("grade_entry_", likely)
	}
	group := g.groups[field]
	if group == nil {
		group = &LabelGroup{Field: field, Grade: g.read(field, likely), likely: likely}
		g.groups[field] = group
	}
	group.Classes++
	if group.lastSchool != schoolID {
		group.Schools, group.lastSchool = group.Schools+1, schoolID
	}
	if len(group.Examples) < mostExamples && !slices.Contains(group.Examples, class.Label) {
		group.Examples = append(group.Examples, class.Label)
	}
	return group
}

// sortedGroups lists the groups by their likely grade, and then those without one, the largest first.
func (g *grader) sortedGroups() (groups []LabelGroup) {
	for _, group := range g.groups {
		groups = append(groups, *group)
	}
	const none = normalize.LastGrade + 1
	slices.SortFunc(groups, func(a, b LabelGroup) int {
		return cmp.Or(cmp.Or(a.likely, none)-cmp.Or(b.likely, none), b.Classes-a.Classes, cmp.Compare(a.Field, b.Field))
	})
	return groups
}
