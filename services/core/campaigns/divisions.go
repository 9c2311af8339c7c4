package campaigns

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
)

const (
	maxDivisionName    = 20
	divisionSeparators = ",，;；、\r\n"
)

var divisionList = &List{
	Columns: []Column{
		{Name: "division_name", Input: "text"}, {Name: "division_from", Input: GradeInput}, {Name: "division_to", Input: GradeInput},
	},
	name:   "divisions",
	parse:  parseDivisions,
	format: func(cells []string) string { return cells[0] + "=" + span(cells[1], "-", cells[2]) },
}

var divisionSyntax = regexp.MustCompile(`^([^=:]+?) ?[=:] ?(\d{1,2})(?: ?[-–—~〜至到] ?(\d{1,2}))?(?: ?年级)?$`)

// parseDivisions splits a text such as 低年级=1-3,高年级=4-6 into rows. Line breaks may stand for the commas.
func parseDivisions(check *input.Checker, text string) (rows [][]string) {
	for typed := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(divisionSeparators, r) }) {
		if typed = input.Narrow(typed); typed == "" {
			continue
		}
		match := divisionSyntax.FindStringSubmatch(typed)
		if match == nil {
			check.Fail("divisions", "division_form", "Value", input.Excerpt(typed))
			return nil
		}
		rows = append(rows, []string{match[1], match[2], cmp.Or(match[3], match[2])})
	}
	return rows
}

func showDivisions(c *model.Campaign) string {
	texts := make([]string, len(c.Divisions))
	for i, division := range c.Divisions {
		texts[i] = division.Name + "=" + division.Grades()
	}
	return strings.Join(texts, ", ")
}

func readDivisions(r *formReader) {
	var divisions model.Divisions
	for _, row := range divisionList.read(r) {
		division, ok := r.division(row)
		overlapping := slices.IndexFunc(divisions, division.Overlaps)
		switch {
		case !ok:
		case divisions.Named(division.Name) != 0:
			r.Fail(row.Fields[0], "division_twice", "Value", division.Name)
		case overlapping >= 0:
			r.Fail(row.Fields[1], "division_overlap", "Value", division.Name, "Other", divisions[overlapping].Name)
		default:
			divisions = append(divisions, division)
		}
	}
	slices.SortFunc(divisions, func(a, b model.Division) int { return a.From - b.From })
	r.after.Divisions = divisions
}

// division reads one row, and reports whether it is valid. A row without a last grade has one grade.
func (r *formReader) division(row Row) (model.Division, bool) {
	problems := len(r.Problems)
	division := model.Division{Name: r.Required(row.Fields[0], input.Narrow(row.Cells[0]), maxDivisionName)}
	if strings.ContainsAny(division.Name, divisionSeparators+"=:") { // the notation couldn't hold it
		r.Fail(row.Fields[0], "division_name")
	}
	from, to := row.Cells[1], cmp.Or(row.Cells[2], row.Cells[1])
	// What is no number is read as a grade out of range.
	division.From, _ = strconv.Atoi(from)
	division.To, _ = strconv.Atoi(to)
	switch {
	case from == "":
		r.Fail(row.Fields[1], "required")
	case division.From < 1 || division.From > division.To || division.To > normalize.LastGrade:
		r.Fail(row.Fields[2], "division_grades", "Value", input.Excerpt(division.Name), "Max", normalize.LastGrade)
	}
	return division, len(r.Problems) == problems
}
