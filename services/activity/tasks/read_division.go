package tasks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/sheet"
)

var (
	everyone   = regexp.MustCompile(`(?i)^(|全部|所有|全体|全体通用|通用|不限|全部组别|全部年级|all|everyone)$`)
	gradeRange = regexp.MustCompile(`^(?:grades?|years?)?([^-–—~〜至到]+?)(?:年级)?(?:[-–—~〜至到](.+?)(?:年级)?)?$`)
	gradeWords = regexp.MustCompile(`(?i)年级|年級|[低中高]段|(小学|初中|高中|中学)组|[初高][一二三]|\bgrades? ?\d`)
)

// divisionChoices lists the divisions' names for a message.
func divisionChoices(divisions model.Divisions) string {
	return cmp.Or(strings.Join(divisions.Names(), ", "), "–")
}

// divisionIn returns the name of the division that a text identifies, by its name or by exactly its grades. It returns "" if none matches.
func divisionIn(divisions model.Divisions, text string) string {
	text = normalize.Folded(text)
	for _, name := range []string{text, strings.TrimSuffix(text, "组"), text + "组"} {
		if at := slices.IndexFunc(divisions, func(d model.Division) bool { return normalize.Same(d.Name, name) }); at >= 0 {
			return divisions[at].Name
		}
	}
	ends := gradeRange.FindStringSubmatch(strings.TrimSuffix(text, "组"))
	if ends == nil {
		return ""
	}
	if ends[2] == "" {
		ends[2] = ends[1]
	}
	from, to := normalize.ParseClass(ends[1]+"年级"), normalize.ParseClass(ends[2]+"年级")
	for _, division := range divisions {
		if from == (normalize.Class{Grade: division.From}) && to == (normalize.Class{Grade: division.To}) {
			return division.Name
		}
	}
	return ""
}

// mentionsDivision reports whether a text mentions a grade or one of the divisions.
func mentionsDivision(divisions model.Divisions, text string) bool {
	folded := normalize.Folded(text)
	return gradeWords.MatchString(text) || slices.ContainsFunc(divisions, func(d model.Division) bool {
		name := normalize.Folded(d.Name)
		return folded == name || utf8.RuneCountInString(name) > 1 && strings.Contains(folded, name)
	})
}

// firstGapInBlocks detects a division column in which each of several names is followed by empty cells. Those cells may mean "as above"
// rather than "everyone". It returns the record of the first empty cell.
func firstGapInBlocks(records []sheet.Record) (gap sheet.Record, found bool) {
	names := map[string]bool{}
	for i, record := range records {
		name := record.Text(divisionField)
		switch {
		case name == "" && i == 0:
			return gap, false
		case name == "":
		case i+1 < len(records) && records[i+1].Text(divisionField) != "":
			return gap, false
		default:
			names[name] = true
		}
	}
	if len(names) < 2 {
		return gap, false
	}
	return records[1], true
}
