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

const maxDivisionName = 20

var divisionSyntax = regexp.MustCompile(`^([^=:]+?) ?[=:] ?(\d{1,2})(?: ?[-–—~〜至到] ?(\d{1,2}))?(?: ?年级)?$`)

// parseDivisions reads a text such as 低年级=1-3,高年级=4-6. Line breaks may stand for the commas.
func parseDivisions(check *input.Checker, text string) model.Divisions {
	var divisions model.Divisions
	for typed := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",，;；、\r\n", r) }) {
		if typed = input.Narrow(typed); typed == "" {
			continue
		}
		match := divisionSyntax.FindStringSubmatch(typed)
		if match == nil {
			check.Fail("divisions", "division_form", "Value", input.Excerpt(typed))
			return nil
		}
		division := model.Division{Name: check.Required("divisions", match[1], maxDivisionName)}
		division.From, _ = strconv.Atoi(match[2]) // the pattern takes only digits
		division.To, _ = strconv.Atoi(cmp.Or(match[3], match[2]))
		overlapping := slices.IndexFunc(divisions, division.Overlaps)
		switch {
		case division.From < 1 || division.From > division.To || division.To > normalize.LastGrade:
			check.Fail("divisions", "division_grades", "Value", input.Excerpt(typed), "Max", normalize.LastGrade)
		case divisions.Named(division.Name) != 0:
			check.Fail("divisions", "division_twice", "Value", division.Name)
		case overlapping >= 0:
			check.Fail("divisions", "division_overlap", "Value", division.Name, "Other", divisions[overlapping].Name)
		default:
			divisions = append(divisions, division)
			continue
		}
		return nil
	}
	slices.SortFunc(divisions, func(a, b model.Division) int { return a.From - b.From })
	return divisions
}

func divisionsText(divisions model.Divisions) string {
	texts := make([]string, len(divisions))
	for i, division := range divisions {
		texts[i] = division.Name + "=" + division.Grades()
	}
	return strings.Join(texts, ", ")
}
