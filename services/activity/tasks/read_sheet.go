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

// The reasons for skipping part of a task file, in addition to those shared with rosters.
const (
	reasonNoTask      skipped.Reason = "no_task"
	reasonNotesColumn skipped.Reason = "notes_column"
)

// sheetReader reads one sheet. Every row and column is either read, listed as skipped, or refused.
type sheetReader struct {
	*fileReader
	sheet.Sheet
	header   sheet.Header
	division string // the division that the sheet is named after, if any
}

// readSheet reads one sheet. An unreadable sheet is refused, unless it is clearly a cover, instructions or an example.
func (r *fileReader) readSheet(grid sheet.Sheet) {
	header, fault := grid.FindHeader(columns)
	if fault == nil && !hasContent(header) {
		fault = problem.New(problem.Invalid, "task_no_content").At(grid.Name, header.Row)
	}
	if _, lettered := header.Columns[optionColumn(0)]; lettered {
		delete(header.Columns, optionsField) // 选项A passes for that header too
	}
	_, dated := header.Columns[dayField]
	if _, asks := header.Columns[promptField]; asks && !dated {
		fault = problem.New(problem.Invalid, "task_file_undated").At(grid.Name, header.Row)
	}
	reason := skipped.SheetReason(grid, fault == nil || len(header.Columns) > 1)
	switch {
	case r.singleSheet:
	case reason == skipped.ReasonNoList:
		r.skipped = append(r.skipped, skipped.Entry{Sheet: grid.Name, Reason: reasonNoTask})
		return
	case reason != "":
		r.skipped = append(r.skipped, skipped.Entry{Sheet: grid.Name, Reason: reason})
		return
	}
	if fault != nil {
		r.problems.Add(fault)
		return
	}
	s := sheetReader{fileReader: r, Sheet: grid, header: header}
	if mentionsDivision(r.campaign.Divisions, grid.Name) { // so that a sheet named "1" isn't taken for grade 1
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
	records := slices.Collect(s.Records(s.header, columns))
	if !slices.ContainsFunc(records, func(r sheet.Record) bool { return idCell.MatchString(r.Text(idField)) }) {
		delete(s.header.Columns, idField) // an editor's own numbering is a column of notes
	}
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
		return // errors in the rows would only be consequences of these
	}
	read := map[int]bool{}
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

func (s sheetReader) skippedRow(row sheet.Row, reason skipped.Reason) skipped.Entry {
	return skipped.Entry{Sheet: s.Name, Line: row.Number, Text: input.Excerpt(textOf(row)), Reason: reason}
}

func textOf(row sheet.Row) string { return input.Tidy(strings.Join(row.Cells, " ")) }

// checkAbove skips the rows above the header as titles, and refuses them if they hold a task or another header.
func (s sheetReader) checkAbove(above []sheet.Row) {
	other, fault := sheet.Sheet{Rows: above}.FindHeader(columns)
	for _, row := range above {
		if fault == nil && hasContent(other) && row.Number == other.Row || holdsTask(s.RecordOf(&s.header, row)) {
			s.problems.Add(problem.New(problem.Invalid, "task_above_header", "Header", s.header.Row).At(s.Name, row.Number))
			return
		}
		s.skipped = append(s.skipped, s.skippedRow(row, skipped.ReasonTitle))
	}
}

// checkHeadings refuses a sheet whose name or title suggests that its tasks aren't for everyone.
func (s sheetReader) checkHeadings(above []sheet.Row) {
	if s.singleSheet && len(s.campaign.Divisions) == 0 {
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
	if sheet.IsRemark(text) || !mentionsDivision(s.campaign.Divisions, text) {
		return false
	}
	s.problems.Add(problem.New(problem.Invalid, "task_heading_division", "Value", input.Excerpt(text)).At(s.Name, row.Number))
	return true
}

// checkColumns skips or refuses each unrecognised column that has a value in a dated row.
func (s sheetReader) checkColumns(titles sheet.Row, dated []sheet.Record, divided bool) {
	values := map[int][]string{}
	known := slices.Collect(maps.Values(s.header.Columns))
	for _, record := range dated {
		for index, cell := range record.Own() {
			// In a text file, cells beyond the header are left for Record.Damage to refuse.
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
			s.skipped = append(s.skipped, skipped.Entry{Sheet: s.Name, Text: input.Excerpt(title), Reason: reasonNotesColumn})
		case title == "":
			fault("task_column_untitled")
		default:
			fault("task_column_unknown")
		}
	}
}

func onlyDivisions(divisions model.Divisions, cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return !mentionsDivision(divisions, cell) || divisionIn(divisions, cell) == ""
	})
}

// checkUnread skips or refuses a row that Sheet.Records left out.
func (s sheetReader) checkUnread(row, titles sheet.Row) {
	record := s.RecordOf(&s.header, row)
	_, dated := parseDate(record.Text(dayField))
	switch {
	case holdsTask(record):
		s.problems.Add(problem.New(problem.Invalid, "task_like_note").At(s.Name, row.Number))
	case dated, slices.Equal(row.Cells, titles.Cells): // an empty day of the template, or a repeated header
	case !s.refuseHeading(row):
		s.skipped = append(s.skipped, s.skippedRow(row, reasonNoTask))
	}
}

func holdsTask(record sheet.Record) bool {
	_, dated := parseDate(record.Text(dayField))
	return dated && slices.ContainsFunc(contentFields, func(key string) bool { return record.Text(key) != "" })
}
