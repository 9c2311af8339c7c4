package tasks

import (
	"maps"
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/skipped"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// The reasons for passing over a part of a file, beside those that rosters have too.
const (
	reasonNoTask      skipped.Reason = "no_task"
	reasonNotesColumn skipped.Reason = "notes_column"
)

// sheetReader accounts for each row and column of one sheet: it is read, listed as passed over, or refused.
type sheetReader struct {
	*fileReader
	sheet.Sheet
	header   sheet.Header
	division string // that the sheet is named after, if any
}

// readSheet refuses a sheet that it can't read, unless that is plainly a cover, instructions or an example.
func (r *fileReader) readSheet(grid sheet.Sheet) {
	header, fault := grid.FindHeader(columns)
	if fault == nil && !hasContent(header) {
		fault = problem.New(problem.Invalid, "task_no_content").At(grid.Name, header.Row)
	}
	reason := skipped.SheetReason(grid, fault == nil || len(header.Columns) > 1)
	switch {
	case r.lone:
	case reason == skipped.ReasonNoList:
		r.passed = append(r.passed, skipped.Entry{Sheet: grid.Name, Reason: reasonNoTask})
		return
	case reason != "":
		r.passed = append(r.passed, skipped.Entry{Sheet: grid.Name, Reason: reason})
		return
	}
	if fault != nil {
		r.problems.Add(fault)
		return
	}
	s := sheetReader{fileReader: r, Sheet: grid, header: header}
	if speaksOfDivision(r.campaign.Divisions, grid.Name) { // a sheet named 1 is no grade
		s.division = divisionIn(r.campaign.Divisions, grid.Name)
	}
	s.read()
}

func hasContent(header sheet.Header) bool {
	return slices.ContainsFunc(contentFields, func(key string) bool {
		_, has := header.Columns[key]
		return has
	})
}

func (s sheetReader) read() {
	at := slices.IndexFunc(s.Rows, func(row sheet.Row) bool { return row.Number == s.header.Row })
	above, titles, below := s.Rows[:at], s.Rows[at], s.Rows[at+1:]
	records, read := slices.Collect(s.Records(s.header, columns)), map[int]bool{}
	var dated []sheet.Record
	for _, row := range below {
		record := s.RecordOf(&s.header, row)
		if _, ok := parseDate(record.Text(dayField)); ok {
			dated = append(dated, record)
		}
	}
	divided := s.division != "" || slices.ContainsFunc(records, func(r sheet.Record) bool { return r.Text(divisionField) != "" })

	earlier := len(s.problems)
	s.checkAbove(above)
	s.checkColumns(titles, dated, divided)
	if !divided {
		s.checkHeadings(above)
	}
	if gap, found := firstGapInBlocks(dated); found {
		s.problems.Add(gap.Fault("task_division_gap", divisionField))
	}
	if len(s.problems) > earlier {
		return // the faults of its rows would follow from these
	}
	for _, record := range records {
		read[record.Number] = true
		if fault := record.Damage(); fault != nil {
			s.problems.Add(fault)
		} else {
			s.readRecord(record)
		}
	}
	for _, row := range below {
		if !read[row.Number] {
			s.checkUnread(row, titles)
		}
	}
}

func (s sheetReader) passedRow(row sheet.Row, reason skipped.Reason) skipped.Entry {
	return skipped.Entry{Sheet: s.Name, Line: row.Number, Text: input.Excerpt(textOf(row)), Reason: reason}
}

func textOf(row sheet.Row) string { return input.Tidy(strings.Join(row.Cells, " ")) }

// checkAbove takes the rows above the header for titles, unless they are a list of their own.
func (s sheetReader) checkAbove(above []sheet.Row) {
	other, fault := sheet.Sheet{Rows: above}.FindHeader(columns)
	for _, row := range above {
		if fault == nil && hasContent(other) && row.Number == other.Row || holdsTask(s.RecordOf(&s.header, row)) {
			s.problems.Add(problem.New(problem.Invalid, "task_above_header", "Header", s.header.Row).At(s.Name, row.Number))
			return
		}
		s.passed = append(s.passed, s.passedRow(row, skipped.ReasonTitle))
	}
}

// checkHeadings refuses a sheet whose name or title suggests that its tasks aren't for everyone.
func (s sheetReader) checkHeadings(above []sheet.Row) {
	if s.lone && len(s.campaign.Divisions) == 0 {
		return // nothing can be mixed up
	}
	for _, row := range append([]sheet.Row{{Cells: []string{s.Name}}}, above...) {
		if s.refuseHeading(row) {
			return
		}
	}
}

func (s sheetReader) refuseHeading(row sheet.Row) bool {
	text := textOf(row)
	if sheet.IsRemark(text) || !speaksOfDivision(s.campaign.Divisions, text) {
		return false
	}
	s.problems.Add(problem.New(problem.Invalid, "task_heading_division", "Value", input.Excerpt(text)).At(s.Name, row.Number))
	return true
}

// checkColumns looks at each column that isn't read, but is filled in beside some date.
func (s sheetReader) checkColumns(titles sheet.Row, dated []sheet.Record, divided bool) {
	values, known := map[int][]string{}, slices.Collect(maps.Values(s.header.Columns))
	for _, record := range dated {
		for index, cell := range record.Own() {
			// Damage refuses a text file's row that is longer than its header.
			if !slices.Contains(known, index) && (s.Name != "" || index < len(titles.Cells)) {
				values[index] = append(values[index], cell)
			}
		}
	}
	for _, index := range slices.Sorted(maps.Keys(values)) {
		title := ""
		if index < len(titles.Cells) {
			title = input.Tidy(titles.Cells[index])
		}
		fault := func(key string) {
			cell := s.RecordOf(&sheet.Header{Columns: map[string]int{key: index}}, titles).Cell(key)
			s.problems.Add(problem.New(problem.Invalid, key, "Cell", cell, "Value", input.Excerpt(title)).At(s.Name, titles.Number))
		}
		switch {
		case !divided && onlyDivisions(s.campaign.Divisions, values[index]):
			fault("task_column_division")
		case notesColumn.Heads(title):
			s.passed = append(s.passed, skipped.Entry{Sheet: s.Name, Text: input.Excerpt(title), Reason: reasonNotesColumn})
		case title == "":
			fault("task_column_untitled")
		default:
			fault("task_column_unknown")
		}
	}
}

func onlyDivisions(divisions model.Divisions, cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return !speaksOfDivision(divisions, cell) || divisionIn(divisions, cell) == ""
	})
}

// checkUnread accounts for a row that Records has passed over.
func (s sheetReader) checkUnread(row, titles sheet.Row) {
	record := s.RecordOf(&s.header, row)
	_, dated := parseDate(record.Text(dayField))
	switch {
	case holdsTask(record):
		s.problems.Add(problem.New(problem.Invalid, "task_like_note").At(s.Name, row.Number))
	case dated, slices.Equal(row.Cells, titles.Cells): // a day of the template that is left empty, or the header again
	case !s.refuseHeading(row):
		s.passed = append(s.passed, s.passedRow(row, reasonNoTask))
	}
}

func holdsTask(record sheet.Record) bool {
	_, dated := parseDate(record.Text(dayField))
	return dated && slices.ContainsFunc(contentFields, func(key string) bool { return record.Text(key) != "" })
}
