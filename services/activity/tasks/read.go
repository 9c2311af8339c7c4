package tasks

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"daka/services/domain/model"
	"daka/services/domain/skipped"
	"daka/services/platform/civil"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// These limits on a file bound the list of errors and the search for headers.
const (
	maxRows      = 200_000
	maxTextBytes = 28 << 20
)

var (
	yearFirst = regexp.MustCompile(`^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?日?(?:[ T]0?0:00(?::00)?)?$`)
	// dateCell matches a workbook's date cell. In an option, it means that the spreadsheet turned something like 1/2 into a date.
	dateCell = regexp.MustCompile(`^\d{4}-\d\d-\d\d 00:00:00$`)
	// dateSerial matches the number that a spreadsheet shows for a date whose format has been lost.
	dateSerial = regexp.MustCompile(`^[3-7]\d{4}(\.0+)?$`)
	// zeroDecimals matches a trailing .0 or .00, but not .000, since 1.000 may mean a thousand.
	zeroDecimals = regexp.MustCompile(`\.00?$`)
)

// fileReader gathers a file's rows into tasks.
type fileReader struct {
	campaign    *model.Campaign
	singleSheet bool // the file has only one visible sheet that isn't blank
	tasks       map[slotKey]*model.Task
	given       map[taskPart]string
	drawRows    map[*model.Task]sheet.Record
	corrections map[rowID]bool
	bareRows    []bareRow
	skipped     []skipped.Entry
	problems    problem.List
}

type slotKey struct {
	day      civil.Day
	division string
}

// bareRow is a row with only a task's numbers. It is reported as skipped if no other row gives that task content.
type bareRow struct {
	task    *model.Task
	skipped skipped.Entry
}

type taskPart struct {
	task   *model.Task
	column string
}

// parsedFile is what a task file contains.
type parsedFile struct {
	tasks       []model.Task // sorted by day
	corrections map[rowID]bool
	skipped     []skipped.Entry
}

// readFile returns at least one task, or every problem in the file.
func readFile(ctx context.Context, campaign *model.Campaign, file []byte, encoding string) (parsedFile, error) {
	book, err := sheet.Open(ctx, file, encoding)
	if err != nil {
		return parsedFile{}, err
	}
	if err := checkSize(book.Sheets); err != nil {
		return parsedFile{}, err
	}
	isBlank := func(grid sheet.Sheet) bool { return len(grid.Rows) == 0 }
	shown := slices.DeleteFunc(book.Sheets, isBlank)
	r := fileReader{
		campaign: campaign, singleSheet: len(shown) == 1, corrections: map[rowID]bool{},
		tasks: map[slotKey]*model.Task{}, given: map[taskPart]string{}, drawRows: map[*model.Task]sheet.Record{},
	}
	for _, grid := range shown {
		if err := ctx.Err(); err != nil {
			return parsedFile{}, err
		}
		r.readSheet(grid)
	}
	for _, grid := range slices.DeleteFunc(book.Hidden, isBlank) {
		r.skipped = append(r.skipped, skipped.Entry{Sheet: grid.Name, Reason: skipped.ReasonHidden})
	}
	return r.finish()
}

func (r *fileReader) finish() (parsedFile, error) {
	for _, row := range r.bareRows {
		if IsEmpty(*row.task) {
			r.skipped = append(r.skipped, row.skipped)
		}
	}
	maps.DeleteFunc(r.tasks, func(_ slotKey, task *model.Task) bool { return IsEmpty(*task) })
	if len(r.problems) == 0 && len(r.tasks) == 0 {
		return parsedFile{}, problem.New(problem.Invalid, "task_file_empty")
	}
	found := parsedFile{corrections: r.corrections, skipped: r.skipped}
	inOrder := func(a, b *model.Task) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Division, b.Division))
	}
	for _, task := range slices.SortedFunc(maps.Values(r.tasks), inOrder) {
		var check input.Checker
		resolveDraw(&check, task)
		r.report(r.drawRows[task], check)
		found.tasks = append(found.tasks, *task)
	}
	return found, r.problems.Err()
}

func checkSize(sheets []sheet.Sheet) error {
	rows, textBytes := 0, 0
	for _, grid := range sheets {
		rows += len(grid.Rows)
		if rows > maxRows {
			return problem.New(problem.TooLarge, "too_many_rows", "Max", maxRows)
		}
		for _, row := range grid.Rows {
			for _, cell := range row.Cells {
				textBytes += len(cell)
			}
		}
	}
	if textBytes > maxTextBytes {
		return problem.New(problem.TooLarge, "too_much_content")
	}
	return nil
}

func parseDate(text string) (civil.Day, bool) {
	parts := yearFirst.FindStringSubmatch(input.Narrow(text))
	if parts == nil {
		return 0, false
	}
	return civil.ParseDay(fmt.Sprintf("%s-%02s-%02s", parts[1], parts[2], parts[3]))
}

func (s sheetReader) readRecord(record sheet.Record) {
	var check input.Checker
	task := s.taskFor(&check, record.Text(dayField), cmp.Or(record.Text(divisionField), s.division))
	// A task's own fields may be given in any of its rows, or repeated with the same value.
	agree := func(column, value string) {
		part := taskPart{task: task, column: column}
		if before, ok := s.given[part]; ok && before != value {
			check.Fail(column, "task_cell_differs")
		}
		s.given[part] = cmp.Or(s.given[part], value)
	}
	if text := record.Lines(textField); text != "" {
		task.Text = check.Paragraphs(textField, text, maxText)
		agree(textField, task.Text)
	}
	if text := record.Text(linkField); text != "" {
		task.Link = checkLink(&check, text)
		agree(linkField, task.Link)
	}
	number := func(column string, stored, least, most int) int {
		text := record.Unformatted(column)
		if text == "" {
			return stored
		}
		value := check.Number(column, zeroDecimals.ReplaceAllString(text, ""), least, most)
		agree(column, strconv.Itoa(value))
		return value
	}
	task.Credits = int64(number(creditsField, int(task.Credits), 0, maxCredits))
	task.Attempts = number(attemptsField, task.Attempts, 1, maxAttempts)
	task.Draw = number(drawField, task.Draw, 0, maxDraw)
	if record.Text(drawField) != "" {
		s.drawRows[task] = record
	}
	if id, corrects := idInFile(record.Text(idField)); corrects {
		s.corrections[rowID{slotKey: slotKey{day: task.Day, division: task.Division}, id: id}] = true
	}
	if asks := addQuestion(&check, record, task); !asks && !holdsTask(record) {
		s.bareRows = append(s.bareRows, bareRow{task: task, skipped: s.skippedRow(record.Row, reasonNoTask)})
	}
	s.report(record, check)
}

func (r *fileReader) report(record sheet.Record, check input.Checker) {
	for _, fault := range check.Problems {
		r.problems.Add(cellFault(record, fault))
	}
}

// cellKeys maps the message keys for a form's field to the keys of messages that name a cell.
var cellKeys = map[string]string{"required": "cell_empty", "too_long": "cell_too_long", "number_range": "task_cell_number"}

// taskFor returns the task that a row adds to. For a bad date or division it returns a throwaway task, so that the rest of the row is
// still checked.
func (r *fileReader) taskFor(check *input.Checker, date, divisionName string) *model.Task {
	day, ok := parseDate(date)
	at := slotKey{day: day, division: divisionIn(r.campaign.Divisions, divisionName)}
	task, _ := ownTask(nil, day, at.division)
	switch {
	case date == "":
		check.Fail(dayField, "required")
	case dateSerial.MatchString(date):
		serial, _ := strconv.Atoi(date[:5]) // the pattern has five digits
		check.Fail(dayField, "task_cell_serial", "Date", time.Date(1899, 12, 30+serial, 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	case !ok:
		check.Fail(dayField, "task_cell_date")
	case !r.campaign.Includes(day):
		check.Fail(dayField, "task_no_day", "First", r.campaign.First.String(), "Last", r.campaign.Last.String())
	case at.division == "" && !everyone.MatchString(divisionName):
		check.Fail(divisionField, "task_cell_division", "Choices", divisionChoices(r.campaign.Divisions))
	default:
		r.tasks[at] = cmp.Or(r.tasks[at], &task)
		return r.tasks[at]
	}
	return &task
}

// addQuestion adds a row's question to a task. It reports whether the row has any part of a question.
func addQuestion(check *input.Checker, record sheet.Record, task *model.Task) bool {
	options := readOptions(check, record)
	if record.Text(promptField)+record.Text(rightField)+record.Text(explanationField) == "" && len(options) == 0 {
		return false
	}
	if !record.Has(promptField) {
		check.Fail(promptField, "column_missing")
		return true
	}
	column := func(name string) string { return strings.Replace(name, optionsField, optionColumn(0), 1) }
	question := typedQuestion{options: options, text: record.Lines, field: column}.parse(check)
	question.ID, _ = idInFile(record.Text(idField))
	repeats := func(other model.Question) bool {
		return other.Prompt == question.Prompt && slices.Equal(other.Options, question.Options)
	}
	switch {
	case len(task.Questions) >= MaxPool:
		check.Fail(promptField, "task_question_count", "Max", MaxPool)
	case slices.ContainsFunc(task.Questions, repeats):
		check.Fail(promptField, "task_question_twice")
	default:
		task.Questions = append(task.Questions, question)
	}
	return true
}

// readOptions returns a row's options without their letters, from their own columns or from one cell.
func readOptions(check *input.Checker, record sheet.Record) []string {
	cells := optionCells(record)
	options, refusal := bareOptions(record, record.Lines(optionsField))
	switch {
	case len(cells) > 1 && record.Text(idField) != "": // a download's question stays as it was stored
		options = cells
	case len(cells) == 1 && refusal != "": // parsing reports that one option is too few
		options = cells
	case refusal != "":
		check.Fail(optionsField, refusal)
	}
	checkOptions(check, options, func(column string) bool { return len(cells) < minOptions || record.Has(column) })
	return options
}

// checkOptions refuses a gap between options, since closing the gap would change what the answer's letter means.
func checkOptions(check *input.Checker, options []string, hasColumn func(string) bool) {
	for i, option := range options[:min(len(options), MaxOptions+1)] {
		switch column := optionColumn(i); {
		case !hasColumn(column):
			check.Fail(column, "column_missing")
		case dateCell.MatchString(option):
			check.Fail(column, "cell_became_date")
		default:
			check.Required(column, option, maxOption)
		}
	}
}
