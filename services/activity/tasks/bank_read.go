package tasks

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"daka/services/activity/tasks/internal/choices"
	"daka/services/domain/model"
	"daka/services/domain/skipped"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// The reasons for skipping part of a bank's file, in addition to those shared with rosters.
const (
	reasonNoQuestion   skipped.Reason = "no_question"
	reasonOtherKind    skipped.Reason = "other_kind"
	reasonNoOptions    skipped.Reason = "no_options"
	reasonUnusedColumn skipped.Reason = "unused_column"
	reasonScoreColumn  skipped.Reason = "score_column"
	reasonStruck       skipped.Reason = "struck"
	reasonRepeat       skipped.Reason = "repeat"
	reasonPictures     skipped.Reason = "pictures"
)

// BankSheet says what became of one sheet.
type BankSheet struct {
	Number          int // its place in the file, from 1
	Name            string
	Rows, Questions int
	Reason          skipped.Reason // why it isn't read, if it isn't
	Unread          bool           // its columns couldn't be recognised
	Guessed         bool           // it has no header, so its columns were recognised by their content
	Header          sheet.Header
	Sample          []sheet.Row
}

// FileQuestion is a question with its place in a file.
type FileQuestion struct {
	model.BankQuestion
	Sheet string
	Line  int
}

// RowRef names a row, or with line 0 a sheet, in BankOptions.
func RowRef(sheetName string, line int) string {
	switch {
	case line == 0:
		return sheetName
	case sheetName == "":
		return strconv.Itoa(line)
	default:
		return sheetName + "!" + strconv.Itoa(line)
	}
}

// bankReader reads a file into a plan. Every sheet, column and row is either read, listed as skipped, or refused.
type bankReader struct {
	*BankPlan
	campaign *model.Campaign
	options  BankOptions
	leftOut  map[string]bool
	stored   storedQuestions
	found    []FileQuestion
}

func (r *bankReader) readBook(ctx context.Context, book sheet.Book) error {
	isBlank := func(grid sheet.Sheet) bool { return len(grid.Rows) == 0 }
	shown := slices.DeleteFunc(book.Sheets, isBlank)
	sheets := slices.Concat(shown, slices.DeleteFunc(book.Hidden, isBlank))
	if err := checkSize(sheets); err != nil {
		return err
	}
	for i, grid := range sheets {
		const sampleRows = 8
		s := bankSheetReader{bankReader: r, Sheet: grid, kinds: map[string]questionKind{}, account: BankSheet{
			Number: i + 1, Name: grid.Name, Rows: len(grid.Rows), Sample: slices.Clone(grid.Rows[:min(len(grid.Rows), sampleRows)]),
		}}
		switch takenIn := slices.Contains(r.options.TakeIn, grid.Name); {
		case grid.Name != "" && r.leftOut[grid.Name]:
			s.account.Reason = skipped.ReasonLeftOut
		case i >= len(shown) && !takenIn:
			s.account.Reason = skipped.ReasonHidden
		case len(shown) > 1 && !takenIn && skipped.SheetReason(grid, true) != "":
			s.account.Reason = skipped.ReasonExample
		default:
			if err := s.read(ctx, len(shown) == 1 || takenIn); err != nil {
				return err
			}
		}
		r.Sheets = append(r.Sheets, s.account)
	}
	return nil
}

type bankSheetReader struct {
	*bankReader
	sheet.Sheet
	account BankSheet

	// These hold for the rows below the latest header or heading.
	header   *bankHeader
	kind     questionKind
	division string
	listed   map[int]bool // the columns that are read, or have been listed as unused

	kinds  map[string]questionKind // by the text of the kind's cell
	drafts []draft
	style  answerStyle
}

func (s *bankSheetReader) read(ctx context.Context, wanted bool) error {
	s.kind, s.division = kindOf(s.Name), cmp.Or(s.divisionNamedIn(s.Name), s.Division)
	mapped := s.findHeader()
	if s.header == nil {
		switch fault := s.MissingHeader(promptField); {
		case sheet.IsEncodingProblem(fault): // no mapping would help
			return fault
		case s.kind == kindOther:
			s.account.Reason = reasonOtherKind
		case !wanted && skipped.IsNotes(s.Sheet) && s.kind == kindUnknown && !strings.Contains(s.Name, "题库"):
			s.account.Reason = reasonNoQuestion
		default:
			s.account.Unread = true
			s.Problems.Add(problem.New(problem.Invalid, "bank_no_header").At(s.Name, 0))
		}
		return nil
	}
	rows := s.Rows
	if len(s.header.Columns) == 1 {
		rows = s.joinLines()
	} else if at, has := s.header.Columns[optionsField]; has {
		rows = s.joinOptions(at)
	}
	for _, row := range rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !s.readAsHeader(row, mapped) {
			s.readRow(row)
		}
		if len(s.found)+len(s.drafts) > 2*model.MaxBank {
			return problem.New(problem.TooLarge, "bank_file_too_long", "Max", model.MaxBank)
		}
	}
	for _, d := range s.drafts {
		s.finish(d)
	}
	return nil
}

// findHeader sets the sheet's first header, if it can, and reports whether the user has mapped it.
func (s *bankSheetReader) findHeader() (mapped bool) {
	const searchedRows = 100
	own, mapped := s.options.Headers[s.account.Number]
	if !mapped {
		own, mapped = s.options.Headers[0]
	}
	if mapped {
		header := bankHeader{Header: own}
		if at := slices.IndexFunc(s.Rows, func(row sheet.Row) bool { return row.Number == own.Row }); at >= 0 {
			header = bankHeader{Header: sheet.HeaderAt(s.Rows[at]), titles: s.Rows[at]}
			header.Columns = own.Columns
		}
		s.use(header)
		return true
	}
	for i, row := range s.Rows[:min(len(s.Rows), searchedRows)] {
		if header, found := headerOf(row); found && (filledCells(row) > 1 || i+1 < len(s.Rows) && filledCells(s.Rows[i+1]) == 1) {
			s.use(header)
			return false
		}
	}
	if header, found := guessHeader(s.Rows); found {
		s.use(header)
		s.account.Guessed = true
	}
	return false
}

func (s *bankSheetReader) use(header bankHeader) {
	s.header, s.listed = &header, map[int]bool{}
	for index := range maps.Values(header.Columns) {
		s.listed[index] = true
	}
	if s.account.Questions+len(s.drafts) == 0 {
		s.account.Header = header.Header
	}
	if kind := kindOf(cellAt(header.titles, header.Columns[promptField])); kind != kindUnknown {
		s.kind = kind
	}
}

// readAsHeader reports whether a row is a header. A sheet may have one for each kind of question.
func (s *bankSheetReader) readAsHeader(row sheet.Row, mapped bool) bool {
	if row.Number < s.header.Row {
		return false
	}
	if row.Number != s.header.Row && !slices.Equal(row.Cells, s.header.titles.Cells) {
		if mapped {
			return false
		}
		header, found := s.header.withLetters(row)
		if !found {
			header, found = headerOf(row)
			if !found || holdsKey(row) && !header.uses(slices.IndexFunc(row.Cells, isKey)) || filledCells(row) < 2 {
				return false
			}
			if _, answered := header.Columns[rightField]; !answered && isKey(s.RecordOf(&s.header.Header, row).Text(rightField)) {
				return false
			}
		}
		s.use(header)
	}
	if s.header.twice != "" && row.Number == s.header.Row {
		s.account.Unread = true
		s.Problems.Add(problem.New(problem.Invalid, "column_twice", "Column", s.header.twice).At(s.Name, 0))
	}
	return true
}

// joinLines puts each question of a one-column sheet, as pasted from a document, into one row with its options and answer.
func (s *bankSheetReader) joinLines() (rows []sheet.Row) {
	const mostLines = 40
	at, lines := s.header.Columns[promptField], 0
	for _, row := range s.Rows {
		text := cellAt(row, at)
		label, _ := choices.Label(text)
		rest, _, _ := cutTrailing(text)
		if last := len(rows) - 1; last >= 0 && text != "" && (label >= 0 || rest == "") && at < len(rows[last].Cells) && lines < mostLines {
			rows[last].Cells[at] += "\n" + row.Cells[at]
			lines++
		} else {
			rows, lines = append(rows, sheet.Row{Number: row.Number, Cells: slices.Clone(row.Cells)}), 0
		}
	}
	return rows
}

// joinOptions puts a question that has a row for each lettered option into one row.
func (s *bankSheetReader) joinOptions(at int) (rows []sheet.Row) {
	next := 0 // the letter that would continue the last row
	for _, row := range s.Rows {
		label, _ := choices.Label(cellAt(row, at))
		if label > 0 && label == next && onlyRepeats(row, rows[len(rows)-1], at) {
			rows[len(rows)-1].Cells[at] += "\n" + row.Cells[at]
			next++
			continue
		}
		if next = 0; label == 0 {
			row.Cells, next = slices.Clone(row.Cells), 1
		}
		rows = append(rows, row)
	}
	return rows
}

// onlyRepeats reports whether a row says nothing that the one above doesn't, except in one column.
func onlyRepeats(row, above sheet.Row, except int) bool {
	for i := range row.Cells {
		if cell := cellAt(row, i); i != except && cell != "" && cell != cellAt(above, i) {
			return false
		}
	}
	return true
}

func (s *bankSheetReader) skip(row sheet.Row, text string, reason skipped.Reason) {
	text = input.Excerpt(cmp.Or(text, textOf(row)))
	s.Skipped = append(s.Skipped, skipped.Entry{Sheet: s.Name, Line: row.Number, Text: text, Reason: reason})
}

// sectionHeading matches a heading such as "二、判断题（每题2分）".
var sectionHeading = regexp.MustCompile(`^(第?[一二三四五六七八九十\d]+(部分|[、.．）)]) ?|[(（][一二三四五六七八九十][)）])?[\p{Han}]{2,7}([(（:： ].*)?$`)

func (s *bankSheetReader) divisionNamedIn(heading string) (division string) {
	for _, name := range s.campaign.Divisions.Names() {
		if strings.Contains(heading, strings.TrimSuffix(name, "组")+"组") {
			if division != "" {
				return ""
			}
			division = name
		}
	}
	if division == "" && mentionsDivision(s.campaign.Divisions, heading) {
		return divisionIn(s.campaign.Divisions, heading)
	}
	return division
}

func (s *bankSheetReader) readRow(row sheet.Row) {
	record := s.RecordOf(&s.header.Header, row)
	if s.leftOut[RowRef(s.Name, row.Number)] {
		s.skip(row, record.Text(promptField), skipped.ReasonLeftOut)
		return
	}
	if row.Number < s.header.Row {
		if record.Text(promptField) != "" && isKey(record.Text(rightField)) {
			s.Problems.Add(problem.New(problem.Invalid, "bank_above_header", "Header", s.header.Row).At(s.Name, row.Number))
		} else {
			s.readHeading(row, skipped.ReasonTitle)
		}
		return
	}
	d := s.draftOf(record)
	if d.answer == "" && len(d.options) == 0 && d.fault == nil && (d.prompt == "" || filledCells(row) == 1) {
		text := textOf(row)
		if d.prompt == "" || s.kind != kindTruth && s.kind != kindSingle && s.kind != kindChoice || sheet.IsRemark(text) ||
			sectionHeading.MatchString(text) && (kindOf(text) != kindUnknown || s.divisionNamedIn(text) != "") {
			s.readHeading(row, reasonNoQuestion)
			return
		}
	}
	s.listColumns(record)
	switch known, isKnown := s.findLiteral(record); {
	case isKnown && record.Text(struckField) == "": // whatever else could be read into it, this is how an export writes that question
		s.account.Questions++
		s.found = append(s.found, FileQuestion{BankQuestion: known, Sheet: s.Name, Line: row.Number})
	case d.kind == kindOther:
		s.skip(row, d.prompt, reasonOtherKind)
	case d.fault == nil && d.kind == kindUnknown && len(d.options) == 0 && !isKey(d.answer) && record.Damage() == nil:
		s.skip(row, d.prompt, reasonNoOptions)
	default:
		s.style.note(d.answer, d.options)
		s.drafts = append(s.drafts, d)
	}
}

// readHeading skips a row without a question, which may name the kind or the division of those below it.
func (s *bankSheetReader) readHeading(row sheet.Row, reason skipped.Reason) {
	s.skip(row, "", reason)
	text := textOf(row)
	if filledCells(row) > 1 || sheet.IsRemark(text) {
		return
	}
	if kind := kindOf(text); kind != kindUnknown && sectionHeading.MatchString(text) {
		s.kind = kind
	}
	if s.Division == "" {
		s.division = cmp.Or(s.divisionNamedIn(text), s.division)
	}
}

// listColumns lists each filled column that isn't read, once.
func (s *bankSheetReader) listColumns(record sheet.Record) {
	for index := range record.Own() {
		if s.listed[index] || slices.Contains(s.header.wrong, index) {
			continue
		}
		s.listed[index] = true
		title, reason := cellAt(s.header.titles, index), reasonUnusedColumn
		if scoreColumn.Heads(title) {
			reason = reasonScoreColumn
		}
		s.Skipped = append(s.Skipped, skipped.Entry{Sheet: s.Name, Text: cmp.Or(input.Excerpt(title), sheet.ColumnName(index)), Reason: reason})
	}
}
