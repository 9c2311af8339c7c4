package rosters

import (
	"cmp"
	"strings"

	"daka/services/domain/normalize"
	"daka/services/domain/skipped"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// placer gives the students of one list their district, school and class.
type placer struct {
	*sheetReader
	// carried holds, for each column that states its value only in a block's first row, the latest value.
	carried  map[string]string
	previous map[string]string // each column's latest value
	tab      string            // the class or grade of the sheet's name
	labels   map[labelSources]string
}

type labelSources struct{ grade, class, titleGrade, titleClass string }

var placeKeys = []string{districtKey, schoolKey, gradeKey, classKey}

func newPlacer(r *sheetReader, reasons []skipped.Reason, record func(int) sheet.Record) *placer {
	p := &placer{
		sheetReader: r, carried: map[string]string{}, previous: map[string]string{},
		tab: classOfSheet(r.Name, r.singleSheet), labels: map[labelSources]string{},
	}
	for _, key := range placeKeys {
		if statedOncePerBlock(key, reasons, record) {
			p.carried[key] = ""
		}
	}
	return p
}

// statedOncePerBlock reports whether a column's empty cells mean "same as above", and aren't just omissions.
func statedOncePerBlock(key string, reasons []skipped.Reason, record func(int) sheet.Record) bool {
	gaps, many := sheet.BlockGaps(key, func(yield func(sheet.Record) bool) {
		for i, reason := range reasons {
			if reason == "" && !yield(record(i)) {
				return
			}
		}
	})
	return many || gaps && (key == gradeKey || key == classKey)
}

// observe reads a row that isn't a student, since it may start a block with a new school, grade or class.
func (p *placer) observe(record sheet.Record, reason skipped.Reason) {
	for key := range p.carried {
		if text := normalize.Tidy(record.Text(key)); text != "" && reason != skipped.ReasonNote && reason != skipped.ReasonLeaver &&
			reason != mayHaveLeft {
			p.carried[key] = text
		}
	}
}

// cell returns a column's value, and whether it is missing where the rows above have one.
func (p *placer) cell(record sheet.Record, key string) (text string, gap bool) {
	if !record.Has(key) {
		return "", false
	}
	text = normalize.Tidy(record.Text(key))
	if carried, carries := p.carried[key]; carries {
		text = cmp.Or(text, carried)
		p.carried[key] = text
	}
	if text != "" {
		p.previous[key] = text
	}
	return text, text == "" && p.previous[key] != ""
}

// defaultSchool returns the school of rows that name none: from the user's options, their reach, or the titles.
func (r *sheetReader) defaultSchool(heading titles) string {
	return normalize.Tidy(cmp.Or(r.options.School, r.reach.School, heading.school))
}

// place sets a row's district, school and class.
func (p *placer) place(row *Row, record sheet.Record, heading titles) *problem.Problem {
	row.district, _ = p.cell(record, districtKey)
	row.schoolStated = record.Has(schoolKey)
	schoolAbove, usual := p.previous[schoolKey], p.defaultSchool(heading)
	school, _ := p.cell(record, schoolKey)
	if row.School == "" && usual != "" && cmp.Or(schoolAbove, usual) != usual {
		return record.Fault("cell_empty", schoolKey) // it might mean the school above, or the usual one
	}
	if row.School = cmp.Or(school, usual); row.School == "" {
		return record.Fault("cell_empty", schoolKey)
	}
	if row.School != cmp.Or(schoolAbove, usual) { // another school's classes say nothing of this one's
		delete(p.previous, gradeKey)
		delete(p.previous, classKey)
	}
	grade, gradeGap := p.cell(record, gradeKey)
	class, classGap := p.cell(record, classKey)
	row.Class = p.label(labelSources{grade: grade, class: class, titleGrade: heading.grade, titleClass: heading.class})
	switch {
	case classGap && row.Class != p.label(labelSources{
		grade: grade, class: p.previous[classKey], titleGrade: heading.grade, titleClass: heading.class,
	}):
		return record.Fault("cell_empty", classKey)
	case gradeGap && normalize.ParseClass(row.Class).NeedsGrade():
		return record.Fault("cell_empty", gradeKey)
	default:
		return nil
	}
}

// label builds a class label from the row's cells, falling back on the titles, the sheet's name and the user's options.
func (p *placer) label(from labelSources) string {
	if label, known := p.labels[from]; known {
		return label
	}
	given := normalize.Tidy(p.options.Class)
	fallbacks := []string{from.titleClass, from.titleGrade, p.tab, given, p.reach.OnlyClass()}
	if p.singleSheet { // the name of a file's only sheet is a weak hint, so the user's class comes first
		fallbacks[2], fallbacks[3] = given, p.tab
	}
	if len(p.stated) == 1 && tabSaysMore(p.tab, from.titleClass) {
		fallbacks[0], fallbacks[1] = p.tab, cmp.Or(from.titleGrade, from.titleClass)
	}
	class := from.class
	if class == "" {
		p.usedTitle = p.usedTitle || from.titleClass != ""
		class = firstLabel(fallbacks, func(read normalize.Class) bool { return !read.IsGrade() })
	}
	label := normalize.JoinClass(from.grade, class)
	if read := normalize.ParseClass(class); from.grade == "" && read.NeedsGrade() {
		label = withGrade(class, read, fallbacks)
	}
	p.labels[from] = label
	p.classes++
	return label
}

// tabSaysMore reports whether a sheet's name gives the class better than its one title, which may be meant for several sheets.
func tabSaysMore(tab, title string) bool {
	fromTab, fromTitle := normalize.ParseClass(tab), normalize.ParseClass(title)
	if fromTitle.Grade > 0 && fromTitle.Number > 0 {
		return fromTab.Grade == fromTitle.Grade && fromTab.Number == fromTitle.Number && fromTab.Rest != ""
	}
	return fromTab.Grade > 0 && !fromTab.IsGrade() || strings.HasSuffix(tab, "班") && fromTab.Rest != ""
}

func firstLabel(labels []string, wanted func(normalize.Class) bool) string {
	for _, label := range labels {
		if label != "" && wanted(normalize.ParseClass(label)) {
			return label
		}
	}
	return ""
}

// withGrade adds the grade to a label such as 2班, from the first of others that is a grade or names the same class with its grade.
func withGrade(class string, read normalize.Class, others []string) string {
	other := firstLabel(others, func(other normalize.Class) bool {
		return other.IsGrade() || other.Grade > 0 && other.Number == read.Number && other.Rest == read.Rest
	})
	if other == "" || normalize.ParseClass(other).IsGrade() {
		return normalize.JoinClass(other, class)
	}
	return other
}
