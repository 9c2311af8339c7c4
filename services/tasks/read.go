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
	"daka/services/store"
)

// These are far above what a campaign can need. They bound the list of errors, and the search for headers.
const (
	maxRows      = 10_000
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
	rules    scoring.Rules
	tasks    map[scoring.Day]*store.Task
	given    map[dayPart]string
	problems problem.List
}

type dayPart struct {
	day    scoring.Day
	column string
}

// readFile returns at least one task, in order of day, or every problem in the file.
func readFile(ctx context.Context, rules scoring.Rules, file []byte, encoding string) ([]store.Task, error) {
	book, err := sheet.Open(ctx, file, encoding)
	if err != nil {
		return nil, err
	}
	if err := checkSize(book.Sheets); err != nil {
		return nil, err
	}
	r := fileReader{rules: rules, tasks: map[scoring.Day]*store.Task{}, given: map[dayPart]string{}}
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
	for _, day := range slices.Sorted(maps.Keys(r.tasks)) {
		tasks = append(tasks, *r.tasks[day])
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
	task := r.taskFor(&check, record.Text(dayField))
	// A day's own parts may stand in any of its rows, or in all of them alike.
	agree := func(column, value string) {
		part := dayPart{task.Day, column}
		if before, ok := r.given[part]; ok && before != value && r.tasks[task.Day] == task {
			check.Fail(column, "task_cell_differs")
		}
		r.given[part] = cmp.Or(r.given[part], value)
	}
	if text := record.Text(textField); text != "" {
		task.Text = check.Optional(textField, text, maxText)
		agree(textField, task.Text)
	}
	if text := record.Text(linkField); text != "" {
		task.Link = checkLink(&check, text)
		agree(linkField, task.Link)
	}
	if text := record.Unformatted(creditsField); text != "" {
		task.Credits = int64(check.Number(creditsField, zeroDecimals.ReplaceAllString(text, ""), 0, maxCredits))
		agree(creditsField, strconv.FormatInt(task.Credits, 10))
	}
	if text := record.Unformatted(attemptsField); text != "" {
		task.Attempts = check.Number(attemptsField, zeroDecimals.ReplaceAllString(text, ""), 1, maxAttempts)
		agree(attemptsField, strconv.Itoa(task.Attempts))
	}
	addQuestion(&check, record, task)
	for _, fault := range check.Problems {
		r.problems.Add(record.Fault(cmp.Or(cellKeys[fault.Key], fault.Key), fault.Field, fault.Args...))
	}
}

// cellKeys replaces messages that stand beside a field with those that name a cell.
var cellKeys = map[string]string{"required": "cell_empty", "too_long": "cell_too_long", "number_range": "task_cell_number"}

// taskFor returns the task that a row adds to. A bad date gets one that isn't kept, so that the rest is still checked.
func (r *fileReader) taskFor(check *input.Checker, date string) *store.Task {
	day, ok := parseDate(date)
	task := emptyTask(day)
	switch {
	case date == "":
		check.Fail(dayField, "required")
	case !ok:
		check.Fail(dayField, "task_cell_date")
	case !r.rules.Includes(day):
		check.Fail(dayField, "task_no_day", "First", r.rules.First.String(), "Last", r.rules.Last.String())
	default:
		r.tasks[day] = cmp.Or(r.tasks[day], &task)
		return r.tasks[day]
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
	question := store.Question{Prompt: record.Text(promptField), Options: options}
	if record.Has(promptField) {
		check.Required(promptField, question.Prompt, maxPrompt)
	} else {
		check.Fail(promptField, "column_missing")
	}
	if !slices.Contains(options, "") {
		checkOptions(check, optionColumn(0), options)
	}
	question.Right = checkRight(check, rightField, record.Text(rightField), options)
	repeats := func(other store.Question) bool {
		return other.Prompt == question.Prompt && slices.Equal(other.Options, options)
	}
	switch {
	case len(task.Questions) >= MaxQuestions:
		check.Fail(promptField, "task_question_count", "Max", MaxQuestions)
	case slices.ContainsFunc(task.Questions, repeats):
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
