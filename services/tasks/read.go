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

	"daka/services/input"
	"daka/services/problem"
	"daka/services/scoring"
	"daka/services/sheet"
	"daka/services/spelling"
	"daka/services/store"
)

// These bound the list of errors, and the search for headers.
const (
	maxRows      = 30_000
	maxTextBytes = 16 << 20
)

var (
	yearFirst = regexp.MustCompile(`^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?日?(?:[ T]0?0:00(?::00)?)?$`)
	// dateCell is how a workbook's date is read. In an option, it was typed as something like 1/2.
	dateCell = regexp.MustCompile(`^\d{4}-\d\d-\d\d 00:00:00$`)
	// zeroDecimals leaves out 1.000, which may mean a thousand.
	zeroDecimals = regexp.MustCompile(`\.00?$`)
)

// fileReader gathers a file's rows into tasks.
type fileReader struct {
	campaign *store.Campaign
	tasks    map[place]*store.Task
	given    map[taskPart]string
	drawRows map[*store.Task]sheet.Record
	problems problem.List
}

type place struct {
	day      scoring.Day
	division int
}

type taskPart struct {
	task   *store.Task
	column string
}

// readFile returns at least one task, in order of day, or every problem in the file.
func readFile(ctx context.Context, campaign *store.Campaign, file []byte, encoding string) ([]store.Task, error) {
	book, err := sheet.Open(ctx, file, encoding)
	if err != nil {
		return nil, err
	}
	if err := checkSize(book.Sheets); err != nil {
		return nil, err
	}
	r := fileReader{
		campaign: campaign, tasks: map[place]*store.Task{}, given: map[taskPart]string{}, drawRows: map[*store.Task]sheet.Record{},
	}
	var unrelated *problem.Problem
	for _, grid := range book.Sheets {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		switch header, fault := grid.FindHeader(columns); {
		case len(grid.Rows) == 0:
		case fault == nil:
			r.readSheet(grid, header)
		case len(header.Columns) < 2: // such as a sheet of instructions
			unrelated = cmp.Or(unrelated, fault)
		default:
			r.problems.Add(fault)
		}
	}
	if len(r.problems) == 0 && len(r.tasks) == 0 {
		return nil, cmp.Or(unrelated, problem.New(problem.Invalid, "task_file_empty"))
	}
	var tasks []store.Task
	inOrder := func(a, b *store.Task) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Division, b.Division))
	}
	for _, task := range slices.SortedFunc(maps.Values(r.tasks), inOrder) {
		var check input.Checker
		settleDraw(&check, task)
		r.report(r.drawRows[task], check)
		tasks = append(tasks, *task)
	}
	return tasks, r.problems.Err()
}

func checkSize(sheets []sheet.Sheet) error {
	rows, textBytes := 0, 0
	for _, grid := range sheets {
		if rows += len(grid.Rows); rows > maxRows {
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

func (r *fileReader) readSheet(grid sheet.Sheet, header sheet.Header) {
	read := map[int]bool{}
	for record := range grid.Records(header, columns) {
		read[record.Number] = true
		if fault := record.Damage(); fault != nil {
			r.problems.Add(fault)
		} else {
			r.readRecord(record)
		}
	}
	// Records passes over a row that begins like a footnote. One with a date and a task in it isn't one.
	for _, row := range grid.Rows {
		if row.Number > header.Row && !read[row.Number] && holdsTask(row, header) {
			r.problems.Add(problem.New(problem.Invalid, "task_like_note").At(grid.Name, row.Number))
		}
	}
}

func holdsTask(row sheet.Row, header sheet.Header) bool {
	cell := func(key string) string {
		if index, ok := header.Columns[key]; ok && index < len(row.Cells) {
			return input.Tidy(row.Cells[index])
		}
		return ""
	}
	_, dated := parseDate(cell(dayField))
	return dated && cell(textField)+cell(linkField)+cell(promptField) != ""
}

func parseDate(text string) (scoring.Day, bool) {
	parts := yearFirst.FindStringSubmatch(input.Narrow(text))
	if parts == nil {
		return 0, false
	}
	return scoring.ParseDay(fmt.Sprintf("%s-%02s-%02s", parts[1], parts[2], parts[3]))
}

func (r *fileReader) readRecord(record sheet.Record) {
	var check input.Checker
	task := r.taskFor(&check, record.Text(dayField), record.Text(divisionField))
	// A task's own parts may stand in any of its rows, or in all of them alike.
	agree := func(column, value string) {
		part := taskPart{task, column}
		if before, ok := r.given[part]; ok && before != value {
			check.Fail(column, "task_cell_differs")
		}
		r.given[part] = cmp.Or(r.given[part], value)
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
	if task.Draw = number(drawField, task.Draw, 0, maxDraw); record.Text(drawField) != "" {
		r.drawRows[task] = record
	}
	addQuestion(&check, record, task)
	r.report(record, check)
}

func (r *fileReader) report(record sheet.Record, check input.Checker) {
	for _, fault := range check.Problems {
		r.problems.Add(record.Fault(cmp.Or(cellKeys[fault.Key], fault.Key), fault.Field, fault.Args...))
	}
}

// cellKeys replaces messages that stand beside a field with those that name a cell.
var cellKeys = map[string]string{"required": "cell_empty", "too_long": "cell_too_long", "number_range": "task_cell_number"}

var everyone = regexp.MustCompile(`(?i)^(|全部|所有|全体|通用|不限|全部组别|all|everyone)$`)

// taskFor returns the task that a row adds to. A bad date or division gets one that isn't kept, so that the rest is still checked.
func (r *fileReader) taskFor(check *input.Checker, date, divisionName string) *store.Task {
	day, ok := parseDate(date)
	names := r.campaign.Divisions.Names()
	at := place{day, 1 + slices.IndexFunc(names, func(name string) bool { return spelling.Same(name, divisionName) })}
	task, _ := ownOf(nil, day, r.campaign.Divisions.Name(at.division))
	switch {
	case date == "":
		check.Fail(dayField, "required")
	case !ok:
		check.Fail(dayField, "task_cell_date")
	case !r.campaign.Includes(day):
		check.Fail(dayField, "task_no_day", "First", r.campaign.First.String(), "Last", r.campaign.Last.String())
	case at.division == 0 && !everyone.MatchString(divisionName):
		check.Fail(divisionField, "task_cell_division", "Choices", cmp.Or(strings.Join(names, ", "), "–"))
	default:
		r.tasks[at] = cmp.Or(r.tasks[at], &task)
		return r.tasks[at]
	}
	return &task
}

func addQuestion(check *input.Checker, record sheet.Record, task *store.Task) {
	options := readOptions(check, record)
	if record.Text(promptField)+record.Text(rightField) == "" && len(options) == 0 {
		if IsEmpty(*task) {
			check.Fail(dayField, "task_empty")
		}
		return
	}
	if !record.Has(promptField) {
		check.Fail(promptField, "column_missing")
		return
	}
	column := func(name string) string { return strings.Replace(name, optionsField, optionColumn(0), 1) }
	question := typedQuestion{options, record.Text, column}.parse(check)
	switch {
	case len(task.Questions) >= MaxPool:
		check.Fail(promptField, "task_question_count", "Max", MaxPool)
	case slices.ContainsFunc(task.Questions, func(other store.Question) bool { return wordingOf(other) == wordingOf(question) }):
		check.Fail(promptField, "task_question_twice")
	default:
		task.Questions = append(task.Questions, question)
	}
}

// readOptions refuses a gap, since closing it would change what the answer's letter means.
func readOptions(check *input.Checker, record sheet.Record) []string {
	var options []string
	for i := range MaxOptions + 1 {
		options = append(options, strings.TrimSpace(record.Text(optionColumn(i))))
	}
	for len(options) > 0 && options[len(options)-1] == "" {
		options = options[:len(options)-1]
	}
	for i, option := range options {
		switch column := optionColumn(i); {
		case !record.Has(column):
			check.Fail(column, "column_missing")
		case dateCell.MatchString(option):
			check.Fail(column, "cell_became_date")
		default:
			check.Required(column, option, maxOption)
		}
	}
	return options
}
