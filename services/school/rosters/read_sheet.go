package rosters

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"daka/services/domain/normalize"
	"daka/services/domain/skipped"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// sheetReader reads the lists of one sheet from top to bottom.
type sheetReader struct {
	*fileReader
	sheet.Sheet
	taken     bool     // the user asked for this sheet
	ofLeavers bool     // its name or its first title says that they have all left
	titles    []titles // what has been said above each of the lists that stand side by side
	stated    []titles // every title that named a class
	usedTitle bool     // some student has their class from one
	// classesAbove holds the grade and class cells of the students so far.
	classesAbove map[[2]string]bool
}

func (r *sheetReader) read(ctx context.Context, above []sheet.Row, bands []sheet.Band) error {
	firstPassed, firstStudent := len(r.passed), len(r.rows)
	named := namedBands(above, bands)
	for _, row := range above {
		r.pass(row, skipped.ReasonTitle)
	}
	for i, band := range bands {
		if r.problems.Add(band.Fault); i > 0 {
			r.pass(band.Title, skipped.ReasonHeader)
		}
		r.readTitles(band, above, named[i], i == 0)
		r.checkTitles(band, above)
		rows := band.Rows
		if named[i+1] != "" {
			r.pass(rows[len(rows)-1], skipped.ReasonTitle)
			rows = rows[:len(rows)-1]
		}
		lastStudent := -1
		for at := 0; at < len(band.Headers) && band.Fault == nil; at++ {
			last, err := r.readList(ctx, rows, &band.Headers[at], &r.titles[at])
			if lastStudent = max(lastStudent, last); err != nil {
				return err
			}
		}
		if len(band.Rows) == 0 { // it was a title, or the upper half of a header
			above = append(slices.Clip(above), band.Title)
		} else {
			above = band.Rows[lastStudent+1:]
		}
	}
	slices.SortStableFunc(r.passed[firstPassed:], func(a, b skipped.Entry) int { return cmp.Compare(a.Line, b.Line) })
	r.useTitleBelow(r.rows[firstStudent:])
	r.problems.Add(r.contradiction())
	if len(r.rows) > firstStudent {
		r.compareWithOthers(bands)
	}
	return nil
}

// compareWithOthers notes a sheet that, beside sheets of numbered students, may well list adults.
func (r *sheetReader) compareWithOthers(bands []sheet.Band) {
	numbered := slices.ContainsFunc(bands, func(band sheet.Band) bool {
		_, has := band.Headers[0].Columns[numberKey]
		return has
	})
	tab := normalize.ParseClass(classOfSheet(r.Name, r.lone))
	namesClass := tab.Grade+tab.Number > 0 || strings.HasSuffix(r.Name, "班") || len(r.stated) > 0
	if r.numbered = r.numbered || numbered; !numbered && !namesClass && !r.taken && !skipped.AboutChildren.MatchString(r.Name) {
		r.unlike = append(r.unlike, r.Name)
	}
}

// pass notes a row that is no part of a list.
func (r *sheetReader) pass(row sheet.Row, reason skipped.Reason) {
	first := row.Cells[slices.IndexFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })]
	r.passed = append(r.passed, skipped.Entry{Sheet: r.Name, Line: row.Number, Text: input.Excerpt(first), Reason: reason})
}

// readList reads the rows below one header, and returns the index of its last student.
func (r *sheetReader) readList(ctx context.Context, rows []sheet.Row, header *sheet.Header, said *titles) (last int, err error) {
	record := func(i int) sheet.Record { return r.RecordOf(header, rows[i]) }
	recordAfter := func(i int) sheet.Record {
		if i+1 == len(rows) {
			return r.RecordOf(header, sheet.Row{})
		}
		return record(i + 1)
	}
	_, hasSchool := header.Columns[schoolKey]
	reasons, err := judge(ctx, header, len(rows), record)
	if err != nil {
		return 0, err
	}
	if !hasSchool && r.schoolBelow(*said) == "" && slices.Contains(reasons, "") {
		if !slices.ContainsFunc(r.problems, func(p *problem.Problem) bool { return p.Key == "school_column_missing" && p.Sheet == r.Name }) {
			r.problems.Add(problem.New(problem.Invalid, "school_column_missing").At(r.Name, header.Row))
		}
		return len(rows) - 1, nil
	}
	places := newPlacer(r, reasons, record)
	last = -1
	for i, reason := range reasons {
		if err := r.mayGoOn(ctx); err != nil {
			return last, err
		}
		row := Row{Sheet: r.Name, Line: rows[i].Number, column: header.Columns[nameKey]}
		if row.Name = nameIn(record(i)); reason == "" {
			last = i
		}
		if (reason == "" || reason == skipped.ReasonUnplaced) && r.hasLeft(record(i), recordAfter(i), header, said) {
			reason = skipped.ReasonLeaver
		}
		switch {
		case reason == blank:
			continue
		case r.leaveOut.hasRow(row, r.lone) && (reason == "" || reason == skipped.ReasonAdult):
			reason = skipped.ReasonLeftOut
		case r.takeIn.hasRow(row, r.lone) && row.Name != "":
			reason, row.takenIn = "", true
		case reason == "" && !r.taken && ofAdults(header, *said):
			reason = skipped.ReasonAdult
		}
		if reason == "" {
			r.addStudent(row, record(i), places, *said)
			continue
		}
		text := textOf(record(i))
		if !listsLeavers(text) {
			places.notice(record(i), reason)
		}
		mayBeTitle := reason == skipped.ReasonNoName || reason == skipped.ReasonNote && (row.Name == "" || record(i).Text(classKey) == "")
		if (listsLeavers(text) || mayBeTitle && isTitle(text)) && r.hear(said, text, row.Line) {
			reason = skipped.ReasonTitle
		}
		r.passRecord(row, record(i), reason)
	}
	return last, nil
}

func (r *sheetReader) addStudent(row Row, record sheet.Record, places *placer, said titles) {
	person, fault := identify(r.keys, record)
	if person.Name = row.Name; fault == nil {
		row.Person = person
		fault = places.place(&row, record, said)
	}
	if fault == nil && row.Name == "" {
		fault = record.Fault("cell_empty", nameKey)
	}
	if column, limit := row.tooLong(); fault == nil && column != "" {
		fault = record.Fault("cell_too_long", column, "Max", limit)
	}
	if fault == nil && sheet.IsUndecodable(row.School+row.Class+row.district) { // from a row above, or the sheet's name
		fault = problem.New(problem.Invalid, "roster_place_garbled", "Value", row.School+" "+row.Class).At(r.Name, row.Line)
	}
	if r.problems.Add(fault); fault == nil {
		r.rows = append(r.rows, row)
	}
}

func (r *sheetReader) passRecord(row Row, record sheet.Record, reason skipped.Reason) {
	passed := skipped.Entry{Sheet: r.Name, Line: row.Line, Text: row.Name, Reason: reason}
	if row.Name != "" || reason == skipped.ReasonLeftOut {
		passed.Ref = row.Ref()
	}
	for _, cell := range record.Own() {
		if passed.Text == "" || reason == skipped.ReasonNote || reason == skipped.ReasonTitle {
			passed.Text = cell
		}
		break
	}
	passed.Text = input.Excerpt(passed.Text)
	r.passed = append(r.passed, passed)
}

func textOf(record sheet.Record) string {
	const longestTitle = 400
	var text strings.Builder
	for _, cell := range record.Own() {
		if text.Len()+len(cell) < longestTitle {
			text.WriteString(cell + " ")
		}
	}
	return input.Narrow(text.String())
}
