package onboarding

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/domain/skipped"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// maxRows keeps an import within one short transaction.
const maxRows = 5000

// row is one school with its coordinator, or one teacher with their classes.
type row struct {
	sheet                  string
	line                   int
	school, district, name string
	classes                []string
	reach
}

// fileContent is what was read from a file.
type fileContent struct {
	rows        []row
	skippedRows []skipped.Entry // a Line of 0 stands for a whole sheet
	problems    problem.List
}

// reader reads a file of schools or of teachers.
type reader struct {
	fileContent
	layout   *sheet.Layout
	teachers bool
	classes  model.Classes // of the teachers' school
}

func read(ctx context.Context, file []byte, encoding string, teachers bool, classes model.Classes) (fileContent, error) {
	book, err := sheet.Open(ctx, file, encoding)
	if err != nil {
		return fileContent{}, err
	}
	r := reader{layout: schoolsLayout(), teachers: teachers, classes: classes}
	if teachers {
		r.layout = teachersLayout()
	}
	isEmpty := func(s sheet.Sheet) bool { return len(s.Rows) == 0 }
	shown := slices.DeleteFunc(book.Sheets, isEmpty)
	for _, s := range shown {
		if err := r.readSheet(ctx, s, len(shown) == 1); err != nil {
			return fileContent{}, err
		}
	}
	for _, s := range slices.DeleteFunc(book.Hidden, isEmpty) {
		r.skippedRows = append(r.skippedRows, skipped.Entry{Sheet: s.Name, Reason: skipped.ReasonHidden})
	}
	if len(r.rows)+len(r.problems) == 0 {
		r.problems.Add(problem.New(problem.Invalid, "no_rows"))
	}
	return r.fileContent, nil
}

func (r *reader) readSheet(ctx context.Context, s sheet.Sheet, lone bool) error {
	above, bands, err := s.Bands(ctx, r.layout)
	hasList := slices.ContainsFunc(bands, func(band sheet.Band) bool { return r.headerFault(band.Headers[0]) == "" })
	switch reason := skipped.SheetReason(s, hasList); {
	case err != nil:
		return err
	case reason != "" && !lone:
		r.skippedRows = append(r.skippedRows, skipped.Entry{Sheet: s.Name, Reason: reason})
		return nil
	case len(bands) == 0:
		r.problems.Add(s.MissingHeader(r.layout.Lead))
		return nil
	}
	for _, title := range above {
		r.skip(s.RecordOf(&sheet.Header{}, title), s.Name, skipped.ReasonTitle)
	}
	for i, band := range bands {
		if len(r.rows)+len(r.skippedRows)+len(r.problems)+len(band.Rows)*len(band.Headers) > maxRows {
			return problem.New(problem.TooLarge, "too_many_rows", "Max", maxRows)
		}
		if band.Fault != nil {
			r.problems.Add(band.Fault)
			continue
		}
		for at := range band.Headers {
			choosePhoneColumns(&band.Headers[at], s.RecordOf(&band.Headers[at], band.Title), r.nameKey())
			r.readList(s, &band.Headers[at], band.Rows, i < len(bands)-1)
		}
	}
	return nil
}

func (r *reader) skip(record sheet.Record, sheetName string, reason skipped.Reason) {
	if cells := ownCells(record); len(cells) > 0 {
		entry := skipped.Entry{Sheet: sheetName, Line: record.Number, Text: input.Excerpt(cells[0]), Reason: reason}
		r.skippedRows = append(r.skippedRows, entry)
	}
}

func ownCells(record sheet.Record) (cells []string) {
	for _, cell := range record.Own() {
		cells = append(cells, cell)
	}
	return cells
}

func (r *reader) nameKey() string {
	if r.teachers {
		return teacherKey
	}
	return coordinatorKey
}

// headerFault returns the key of the problem that keeps a list from being one of staff, or "".
func (r *reader) headerFault(header sheet.Header) string {
	has := func(key string) bool {
		_, found := header.Columns[key]
		return found
	}
	switch numbers := has(mobileKey) || has(phoneKey); {
	case has(emailKey):
		return ""
	case has(studentKey) && (numbers || r.teachers):
		return "list_of_students"
	case r.teachers && !numbers:
		return "login_column_missing"
	default:
		return ""
	}
}

func (r *reader) readList(s sheet.Sheet, header *sheet.Header, rows []sheet.Row, headerFollows bool) {
	if key := r.headerFault(*header); key != "" {
		r.problems.Add(problem.New(problem.Invalid, key).At(s.Name, header.Row))
		return
	}
	var records []sheet.Record
	for i, line := range rows {
		record := s.RecordOf(header, line)
		if reason := r.skipReason(record, headerFollows && i == len(rows)-1); reason != "" {
			r.skip(record, s.Name, reason)
		} else {
			records = append(records, record)
		}
	}
	cells := newFillDown(records)
	if header.Columns[districtKey] > header.Columns[schoolKey] {
		delete(cells, districtKey) // only a district column left of the schools can head blocks of them
	}
	for _, record := range records {
		found, fault := r.rowOf(record, cells)
		found.sheet, found.line = s.Name, record.Number
		if fault != nil {
			r.problems.Add(fault)
			continue
		}
		r.rows = append(r.rows, found)
	}
}

var (
	schoolWord = regexp.MustCompile(`(?i)学校|學校|小学|小學|中学|中學|[附一二三四五六七八九十\d][小中]|幼儿园|校区|分校|school|academy`)
	titleWord  = regexp.MustCompile(`(?i)(名单|名單|一览|汇总|统计|[记息名讯]表|通讯录|\blist)[\s)）\d]*$`)
)

// skipReason returns why a row isn't part of the list, or "" if it is. A row with an email address always is.
func (r *reader) skipReason(record sheet.Record, lastBeforeHeader bool) skipped.Reason {
	cells := slices.Compact(ownCells(record)) // a merged cell fills each of its columns
	subject := record.Text(schoolKey)
	if r.teachers {
		subject = record.Text(classKey)
	}
	numbers := record.Text(mobileKey) + " " + record.Text(phoneKey)
	switch spans := len(cells) == 1 && len(ownCells(record)) > 1; {
	case strings.ContainsAny(record.Text(emailKey), "@＠") && !spans, sheet.IsUndecodable(subject) && !sheet.IsRemark(cells[0]):
		return ""
	case subject != "" && !sheet.IsRemark(subject) && !spans && len(normalize.PhonesIn(numbers).Mobiles) > 0:
		return ""
	case !strings.ContainsFunc(strings.Join(cells, ""), unicode.IsLetter) && !strings.ContainsAny(subject, "0123456789"):
		return ReasonRemark
	case sheet.IsRemark(cells[0]) && (subject == "" || subject == input.Tidy(cells[0]) || !schoolWord.MatchString(subject)):
		return ReasonRemark
	case spans, len(cells) == 1 && (titleWord.MatchString(cells[0]) || lastBeforeHeader && !schoolWord.MatchString(cells[0])):
		return skipped.ReasonTitle
	case subject+record.Text(coordinatorKey)+record.Text(teacherKey)+record.Text(emailKey)+strings.TrimSpace(numbers) == "":
		return ReasonRemark
	default:
		return ""
	}
}

// ReasonRemark marks a skipped row that is a total, a note, or a line with nothing but its number.
const ReasonRemark skipped.Reason = "remark"

// fillDown fills the gaps in columns that state their value only in the first row of a block. It holds each such column's latest
// value.
type fillDown map[string]string

func newFillDown(records []sheet.Record) fillDown {
	carried := fillDown{}
	for _, key := range []string{districtKey, schoolKey, gradeKey} {
		if gaps, many := sheet.BlockGaps(key, slices.Values(records)); many || gaps && key == gradeKey {
			carried[key] = ""
		}
	}
	return carried
}

func (c fillDown) text(record sheet.Record, key string) string {
	text := normalize.Tidy(record.Text(key))
	if above, carries := c[key]; carries {
		text = cmp.Or(text, above)
		c[key] = text
	}
	return text
}

func (r *reader) rowOf(record sheet.Record, cells fillDown) (found row, fault *problem.Problem) {
	nameKey := r.nameKey()
	found = row{school: cells.text(record, schoolKey), district: cells.text(record, districtKey), name: cells.text(record, nameKey)}
	grade := cells.text(record, gradeKey)
	if fault := record.Damage(); fault != nil {
		return found, fault
	}
	if found.reach, found.name, fault = reachIn(record, nameKey, found.name); fault != nil {
		return found, fault
	}
	for _, field := range []struct {
		key, text string
		limit     int
	}{
		{schoolKey, found.school, normalize.MaxSchool},
		{districtKey, found.district, normalize.MaxDistrict},
		{nameKey, found.name, normalize.MaxName},
	} {
		if utf8.RuneCountInString(field.text) > field.limit {
			return found, record.Fault("cell_too_long", field.key, "Max", field.limit)
		}
	}
	switch {
	case r.teachers:
		found.classes, fault = classesIn(record, grade, r.classes)
	case found.school == "":
		fault = record.Fault("cell_empty", schoolKey)
	}
	return found, fault
}
