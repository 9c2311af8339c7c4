package rosters

import (
	"context"
	"maps"
	"slices"

	"daka/services/domain/skipped"
	"daka/services/platform/problem"
	"daka/services/platform/secret"
	"daka/services/platform/sheet"
)

// Row is one student of a file.
type Row struct {
	Sheet string
	Line  int
	Person

	column       int // of the name
	district     string
	schoolStated bool // the school comes from a column
	takenIn      bool // the user said that this row is a student
}

// ReadOptions fill in what a file doesn't say.
type ReadOptions struct {
	Encoding string
	School   string
	Class    string
	// Header is the user's own mapping of the columns. If it has none, they are found by name.
	Header sheet.Header
	// LeaveOut and TakeIn overrule what is read as students. They hold sheets' names, and rows as Row.Ref gives them or as 名单!12.
	LeaveOut, TakeIn []string
}

// fileContent is what was read from a file. Columns that Daka doesn't need have been dropped.
type fileContent struct {
	rows        []Row
	skippedRows []skipped.Entry
	sheets      []SheetCount
	problems    problem.List
	subjects    choices
}

type fileReader struct {
	fileContent
	keys             *secret.Keys
	options          ReadOptions
	reach            Reach
	layout           *sheet.Layout
	leaveOut, takeIn choices
	singleSheet      bool     // the file has one sheet
	numbered         bool     // some list has students and a column of numbers
	unlike           []string // sheets with no column of numbers, and no class in their name or title
	classes          int      // how many class labels the file has
}

// The limits of a roster, beyond those of any file.
const (
	maxClasses    = 50_000
	maxSkipped    = 50_000
	maxSchoolRows = 50_000 // for the staff of one school
)

// checkLimits stops the reading when the request is cancelled, or when the file is plainly not a roster.
func (r *fileReader) checkLimits(ctx context.Context) error {
	switch {
	case r.classes > maxClasses:
		return problem.New(problem.TooLarge, "roster_too_many_classes", "Max", maxClasses)
	case len(r.problems) > maxSkipped && sheet.IsEncodingProblem(r.problems[0]):
		return r.problems[0]
	case len(r.skippedRows)+len(r.problems) > maxSkipped:
		return problem.New(problem.TooLarge, "roster_too_many_passed", "Max", maxSkipped)
	default:
		return ctx.Err()
	}
}

func read(ctx context.Context, keys *secret.Keys, book sheet.Book, options ReadOptions, reach Reach) (fileContent, error) {
	// Older Excel adds two empty sheets, which must not make the first one's name a class.
	isEmpty := func(s sheet.Sheet) bool { return len(s.Rows) == 0 }
	shown, hidden := slices.DeleteFunc(book.Sheets, isEmpty), slices.DeleteFunc(book.Hidden, isEmpty)
	r := &fileReader{
		keys: keys, options: options, reach: reach, layout: newLayout(), singleSheet: len(shown) == 1,
		leaveOut: choicesOf(options.LeaveOut), takeIn: choicesOf(options.TakeIn),
	}
	rows := 0
	for _, s := range shown {
		rows += len(s.Rows)
	}
	if reach.School != "" && rows > maxSchoolRows {
		return fileContent{}, problem.New(problem.TooLarge, "too_many_rows", "Max", maxSchoolRows)
	}
	r.rows = make([]Row, 0, rows)
	for i, s := range slices.Concat(shown, hidden) {
		count := SheetCount{Name: s.Name, Rows: len(s.Rows)}
		before := len(r.rows)
		var err error
		if count.Reason, err = r.readSheet(ctx, s, i >= len(shown)); err != nil {
			return fileContent{}, err
		}
		count.Students = len(r.rows) - before
		r.sheets = append(r.sheets, count)
	}
	// The rows of a sheet that was left out weren't read, so a choice among them can't be found.
	if !slices.ContainsFunc(r.sheets, func(s SheetCount) bool { return s.Reason == skipped.ReasonLeftOut }) {
		r.problems = slices.Concat(r.problems, r.leaveOut.unfound(), r.takeIn.unfound())
	}
	if r.numbered {
		for _, name := range r.unlike {
			r.problems.Add(problem.New(problem.Conflict, "roster_sheet_unlike").At(name, 0))
		}
	}
	switch {
	case len(r.rows)+len(r.problems) > 0:
	case slices.ContainsFunc(r.skippedRows, func(row skipped.Entry) bool { return row.Ref != "" }):
		r.problems.Add(problem.New(problem.Invalid, "roster_all_passed"))
	default:
		r.problems.Add(problem.New(problem.Invalid, "no_rows"))
	}
	r.subjects = choices{}
	maps.Copy(r.subjects, r.takeIn)
	maps.Copy(r.subjects, r.leaveOut)
	return r.fileContent, nil
}

// readSheet reads one sheet, or returns why the whole sheet is skipped.
func (r *fileReader) readSheet(ctx context.Context, s sheet.Sheet, hidden bool) (skipped.Reason, error) {
	taken, status := r.takeIn.has(Subject{}, s.Name), statusInSheetName(s.Name)
	switch {
	case r.leaveOut.has(Subject{}, s.Name):
		return skipped.ReasonLeftOut, nil
	case hidden && !taken:
		return skipped.ReasonHidden, nil
	}
	above, bands, err := s.Bands(ctx, r.layout)
	switch {
	case err != nil:
		return "", err
	case !taken && status == left:
		return skipped.ReasonLeavers, nil
	case taken || r.singleSheet:
	case skipped.SheetReason(s, len(bands) > 0) != "":
		return skipped.SheetReason(s, len(bands) > 0), nil
	case skipped.ListsAdults(s.Name):
		return skipped.ReasonAdults, nil
	}
	if !taken && status == unclear {
		r.problems.Add(problem.New(problem.Conflict, "roster_sheet_may_have_left").At(s.Name, 0))
		return mayHaveLeft, nil
	}
	if len(r.options.Header.Columns) > 0 {
		above, bands = s.Mapped(r.options.Header)
	}
	if len(bands) == 0 {
		fault := s.MissingHeader(nameKey)
		if sheet.IsEncodingProblem(fault) {
			return "", fault
		}
		r.problems.Add(fault)
		return "", nil
	}
	reader := &sheetReader{
		fileReader: r, Sheet: s, taken: taken, status: status, classesAbove: map[[2]string]bool{}, asked: map[string]bool{},
	}
	return "", reader.read(ctx, above, bands)
}
