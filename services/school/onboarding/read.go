package onboarding

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	sheet                         string
	line                          int
	school, district, name, email string
	classes                       []string
}

// reading is what a file holds.
type reading struct {
	rows     []row
	passed   []skipped.Entry // a Line of 0 stands for a whole sheet
	problems problem.List
}

// reader reads a file of schools or of teachers.
type reader struct {
	reading
	layout   *sheet.Layout
	teachers bool
}

func read(ctx context.Context, file []byte, encoding string, teachers bool) (reading, error) {
	book, err := sheet.Open(ctx, file, encoding)
	if err != nil {
		return reading{}, err
	}
	r := reader{layout: schoolsLayout(), teachers: teachers}
	if teachers {
		r.layout = teachersLayout()
	}
	isEmpty := func(s sheet.Sheet) bool { return len(s.Rows) == 0 }
	shown := slices.DeleteFunc(book.Sheets, isEmpty)
	for _, s := range shown {
		if err := r.readSheet(ctx, s, len(shown) == 1); err != nil {
			return reading{}, err
		}
	}
	for _, s := range slices.DeleteFunc(book.Hidden, isEmpty) {
		r.passed = append(r.passed, skipped.Entry{Sheet: s.Name, Reason: skipped.ReasonHidden})
	}
	if len(r.rows)+len(r.problems) == 0 {
		r.problems.Add(problem.New(problem.Invalid, "no_rows"))
	}
	return r.reading, nil
}

func (r *reader) readSheet(ctx context.Context, s sheet.Sheet, lone bool) error {
	above, bands, err := s.Bands(ctx, r.layout)
	switch reason := skipped.SheetReason(s, len(bands) > 0); {
	case err != nil:
		return err
	case reason != "" && !lone:
		r.passed = append(r.passed, skipped.Entry{Sheet: s.Name, Reason: reason})
		return nil
	case len(bands) == 0:
		r.problems.Add(s.MissingHeader(r.layout.Lead))
		return nil
	}
	for _, title := range above {
		r.pass(s.RecordOf(&sheet.Header{}, title), s.Name, skipped.ReasonTitle)
	}
	for i, band := range bands {
		if len(r.rows)+len(r.passed)+len(r.problems)+len(band.Rows)*len(band.Headers) > maxRows {
			return problem.New(problem.TooLarge, "too_many_rows", "Max", maxRows)
		}
		r.problems.Add(band.Fault)
		for at := 0; at < len(band.Headers) && band.Fault == nil; at++ {
			r.readList(s, &band.Headers[at], band.Rows, i < len(bands)-1)
		}
	}
	return nil
}

func (r *reader) pass(record sheet.Record, sheetName string, reason skipped.Reason) {
	if cells := ownCells(record); len(cells) > 0 {
		r.passed = append(r.passed, skipped.Entry{Sheet: sheetName, Line: record.Number, Text: input.Excerpt(cells[0]), Reason: reason})
	}
}

func ownCells(record sheet.Record) (cells []string) {
	for _, cell := range record.Own() {
		cells = append(cells, cell)
	}
	return cells
}

func (r *reader) readList(s sheet.Sheet, header *sheet.Header, rows []sheet.Row, headerFollows bool) {
	if _, has := header.Columns[classKey]; r.teachers && !has {
		r.problems.Add(problem.New(problem.Invalid, "column_missing", "Column", classKey).At(s.Name, header.Row))
		return
	}
	var records []sheet.Record
	for i, line := range rows {
		record := s.RecordOf(header, line)
		if reason := r.judge(record, headerFollows && i == len(rows)-1); reason != "" {
			r.pass(record, s.Name, reason)
		} else {
			records = append(records, record)
		}
	}
	cells := newCarrier(records)
	if header.Columns[districtKey] > header.Columns[schoolKey] {
		delete(cells, districtKey) // only a column that leads the schools can head blocks of them
	}
	for _, record := range records {
		found, fault := r.rowOf(record, cells)
		found.sheet, found.line = s.Name, record.Number
		if r.problems.Add(fault); fault == nil {
			r.rows = append(r.rows, found)
		}
	}
}

var (
	schoolWord = regexp.MustCompile(`(?i)学校|學校|小学|小學|中学|中學|[附一二三四五六七八九十\d][小中]|幼儿园|校区|分校|school|academy`)
	titleWord  = regexp.MustCompile(`(?i)(名单|名單|一览|汇总|统计|[记息名讯]表|通讯录|\blist)[\s)）\d]*$`)
)

// judge returns why a row is no part of the list, or nothing if it is. A row with an address always is.
func (r *reader) judge(record sheet.Record, lastBeforeHeader bool) skipped.Reason {
	cells := slices.Compact(ownCells(record)) // a merged cell fills each of its columns
	subject := record.Text(schoolKey)
	if r.teachers {
		subject = record.Text(classKey)
	}
	switch spans := len(cells) == 1 && len(ownCells(record)) > 1; {
	case strings.ContainsAny(record.Text(emailKey), "@＠") && !spans, sheet.IsUndecodable(subject) && !sheet.IsRemark(cells[0]):
		return ""
	case !strings.ContainsFunc(strings.Join(cells, ""), unicode.IsLetter) && !strings.ContainsAny(subject, "0123456789"):
		return ReasonRemark
	case sheet.IsRemark(cells[0]) && (subject == "" || subject == input.Tidy(cells[0]) || !schoolWord.MatchString(subject)):
		return ReasonRemark
	case spans, len(cells) == 1 && (titleWord.MatchString(cells[0]) || lastBeforeHeader && !schoolWord.MatchString(cells[0])):
		return skipped.ReasonTitle
	case subject+record.Text(coordinatorKey)+record.Text(teacherKey)+record.Text(emailKey) == "":
		return ReasonRemark
	default:
		return ""
	}
}

// ReasonRemark is why a total, a note or a line that was only numbered is passed over.
const ReasonRemark skipped.Reason = "remark"

// carrier fills the gaps of the columns that state their value only in a block's first row.
type carrier map[string]string

func newCarrier(records []sheet.Record) carrier {
	carried := carrier{}
	for _, key := range []string{districtKey, schoolKey, gradeKey} {
		if gaps, many := sheet.BlockGaps(key, slices.Values(records)); many || gaps && key == gradeKey {
			carried[key] = ""
		}
	}
	return carried
}

func (c carrier) text(record sheet.Record, key string) string {
	text := normalize.Tidy(record.Text(key))
	if above, carries := c[key]; carries {
		text = cmp.Or(text, above)
		c[key] = text
	}
	return text
}

func (r *reader) rowOf(record sheet.Record, cells carrier) (found row, fault *problem.Problem) {
	nameKey := coordinatorKey
	if r.teachers {
		nameKey = teacherKey
	}
	found = row{school: cells.text(record, schoolKey), district: cells.text(record, districtKey), name: cells.text(record, nameKey)}
	grade := cells.text(record, gradeKey)
	if fault := record.Damage(); fault != nil {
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
	if found.email, fault = emailIn(record); fault != nil {
		return found, fault
	}
	switch {
	case r.teachers:
		found.classes, fault = classesIn(record, grade)
	case found.school == "":
		fault = record.Fault("cell_empty", schoolKey)
	}
	return found, fault
}
