package rosters

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"daka/services/domain/normalize"
	"daka/services/domain/skipped"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// titles holds what the title rows above a list say about it.
type titles struct {
	school, grade, class string
	adults               bool
	teachers             bool // the adults are staff, and not parents, whose list may name the children too
	leavers              leaverNote
	line                 int // the row of the title that named the class
}

var (
	aboutParents   = regexp.MustCompile(`(?i)家长|监护人|联系人|parent|guardian|contact`)
	aboutStayers   = regexp.MustCompile(`(?i)^(本学期)?新?(转入|插班|在[读校籍]|新生)(学?生)?(名单)?:?$|^(new|current) (students|pupils):?$`)
	labelledSchool = regexp.MustCompile(`(?i)(?:学校(?:名称)?|校名|school)(?:\(盖章\))? ?: ?([^:,;(]*?)(?: [^ ]+ ?:|[,;(]|$)`)
	footnote       = regexp.MustCompile(`(?i)^(备注|注|说明|notes?) ?[:\d]`)
	likeATitle     = regexp.MustCompile(`(?i)^(班 ?级|年 ?级|学校|class|grade|year)|(名单|名册|表|list|roster|register)$`)
	// genericName matches the names of sheets and lists that say nothing of a class.
	genericName = regexp.MustCompile(`(?i)^(sheet|工作表|table|page|表)\s*\d*$|名单|名册|学生|信息|数据|[男女]生|第.{1,2}页|学[期年]|` +
		`^20\d\d($|[^级届])|[小中]学$|学校$|school|students?|pupils?|roster|list|data|export`)
)

// ofAdults reports whether a list is of adults: it has a title or a column for adults, and either no number column or a title that
// names teachers.
func ofAdults(header *sheet.Header, heading titles) bool {
	_, ofStaff := header.Columns[staffKey]
	_, numbered := header.Columns[numberKey]
	return (ofStaff || heading.adults) && (!numbered || heading.teachers)
}

// isTitle tells a title within a list from a remark that mentions a class.
func isTitle(text string) bool {
	if likeATitle.MatchString(text) || skipped.ListsAdults(text) || aboutStayers.MatchString(text) {
		return true
	}
	class := normalize.Folded(normalize.ClassIn(text))
	before, after, _ := strings.Cut(normalize.Folded(text), class)
	return class != "" && (before == "" || after == "" && genericName.MatchString(before))
}

// applyTitle updates heading from a title's text, and reports whether the title said anything.
func (r *sheetReader) applyTitle(heading *titles, text string, line int) bool {
	before := *heading
	if footnote.MatchString(text) {
		return false
	}
	if parts := labelledSchool.FindStringSubmatch(text); parts != nil {
		heading.school = cmp.Or(normalize.Tidy(strings.Trim(parts[1], "_ ")), heading.school)
	}
	label := normalize.ClassIn(text)
	switch read := normalize.ParseClass(label); {
	case label == "":
	case !read.IsGrade():
		heading.class, heading.line = label, line
		r.stated = append(r.stated, *heading)
	case read.Grade == 0 || read.Grade != normalize.ParseClass(heading.class).Grade:
		heading.grade, heading.class = label, ""
	}
	leavers := listsLeavers(text)
	endsLeavers := aboutStayers.MatchString(text) || label == "" && skipped.AboutChildren.MatchString(text) ||
		label != "" && !heading.leavers.overAll
	if leavers || endsLeavers {
		heading.leavers = headingNote(text, line)
	}
	if label != "" || skipped.ListsAdults(text) || skipped.AboutChildren.MatchString(text) {
		heading.adults = skipped.ListsAdults(text)
		heading.teachers = heading.adults && !aboutParents.MatchString(text)
	}
	return label != "" || leavers || *heading != before
}

// readTitles applies the rows above a band to each of its lists: the cells over the list's own columns, or else the whole row.
func (r *sheetReader) readTitles(band sheet.Band, above []sheet.Row, name string, first bool) {
	const mostTitles = 30
	if len(r.titles) != len(band.Headers) {
		r.titles = slices.Repeat(append(r.titles, titles{})[:1], len(band.Headers))
	}
	for at := range band.Headers {
		heading := &r.titles[at]
		var leavers leaverNote
		for _, row := range above[max(0, len(above)-mostTitles):] {
			own := textOf(r.RecordOf(&band.Headers[at], row))
			if listsLeavers(own) {
				leavers = headingNote(own, row.Number)
			}
			if r.applyTitle(heading, own, row.Number) || len(band.Headers) == 1 {
				continue
			}
			if whole := textOf(r.RecordOf(&sheet.Header{}, row)); !skipped.ListsAdults(whole) && !listsLeavers(whole) {
				r.applyTitle(heading, whole, row.Number)
			}
		}
		if first && leavers.status != stays { // a class below the sheet's title only says whose leavers they are
			leavers.overAll = heading.class != "" && heading.line > leavers.line
			heading.leavers, r.status = leavers, max(r.status, leavers.status)
		}
		if name != "" && !listsLeavers(name) && normalize.ClassIn(name) == "" {
			heading.class = name
		}
	}
}

// checkTitles refuses an undecodable title above a list that needs a title for its class.
func (r *sheetReader) checkTitles(band sheet.Band, above []sheet.Row) {
	_, hasClass := band.Headers[0].Columns[classKey]
	if hasClass || r.titles[0].class != "" || r.options.Class != "" || len(band.Rows) == 0 {
		return
	}
	for _, row := range above {
		if !r.leaveOut.hasRow(Row{Sheet: r.Name, Line: row.Number}, r.singleSheet) {
			r.problems.Add(r.Undecodable(row))
		}
	}
}

// namedBands returns, by band, the titles of stacked lists that are just class names, such as Oak and Elm. It returns nil unless every
// list has a different one.
func namedBands(above []sheet.Row, bands []sheet.Band) map[int]string {
	names, seen := map[int]string{}, map[string]bool{}
	for i, band := range bands {
		if len(above) == 0 || len(above[len(above)-1].Cells) != 1 || len(bands) == 1 {
			return nil
		}
		name := normalize.Tidy(above[len(above)-1].Cells[0])
		if seen[name] || genericName.MatchString(name) || skipped.ListsAdults(name) || sheet.IsRemark(name) || strings.ContainsAny(name, ":：") {
			return nil
		}
		names[i] = name
		seen[name] = true
		above = band.Rows
	}
	return names
}

// classOfSheet returns the class or the grade that a sheet's name gives, if any.
func classOfSheet(name string, lone bool) string {
	name = normalize.Tidy(name)
	if bare := normalize.WithoutPadding(name); bare != input.Narrow(name) && normalize.ParseClass(bare).Number > 0 {
		name = bare
	}
	read, generic := normalize.ParseClass(name), genericName.MatchString(name)
	switch within := normalize.ClassIn(name); {
	case !generic && (read.Number > 0 || read.Grade > 0):
		return name
	case within != "":
		return within
	case !generic && (!lone || strings.Contains(name, "班") || strings.Contains(strings.ToLower(name), "class")):
		return name
	default:
		return ""
	}
}

// contradiction returns a problem if a sheet's only title names another class than its tab, as happens when a sheet is copied.
func (r *sheetReader) contradiction() *problem.Problem {
	tab := normalize.ParseClass(classOfSheet(r.Name, r.singleSheet))
	if len(r.stated) != 1 || !r.usedTitle || tab.Grade == 0 || tab.Number == 0 {
		return nil
	}
	title := normalize.ParseClass(r.stated[0].class)
	if title.Grade == 0 || title.Grade == tab.Grade && title.Number == tab.Number {
		return nil
	}
	return problem.New(problem.Invalid, "roster_class_twice", "Value", r.stated[0].class).At(r.Name, r.stated[0].line)
}

// useTitleBelow takes the class from a sheet's only title, if that title is below all the students and none of them has a class.
func (r *sheetReader) useTitleBelow(students []Row) {
	if len(r.stated) != 1 || utf8.RuneCountInString(r.stated[0].class) > normalize.MaxClass ||
		slices.ContainsFunc(students, func(row Row) bool { return row.Class != "" || row.Line > r.stated[0].line }) {
		return
	}
	for i := range students {
		students[i].Class = r.stated[0].class
	}
}
