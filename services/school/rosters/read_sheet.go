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
	status    status   // what its name or its first title says of all its students
	titles    []titles // what the titles say, for each of the lists that stand side by side
	stated    []titles // every title that named a class
	usedTitle bool     // some student's class comes from a title
	// classesAbove holds the grade and class cells of the students so far.
	classesAbove map[[2]string]bool
	asked        map[string]bool     // the rows that the user is asked about
	columnTitles map[int]columnTitle // of the list that is being read
}

func (r *sheetReader) read(ctx context.Context, above []sheet.Row, bands []sheet.Band) error {
	firstSkipped, firstStudent := len(r.skippedRows), len(r.rows)
	named := namedBands(above, bands)
	for _, row := range above {
		r.skipRow(row, skipped.ReasonTitle)
	}
	for i, band := range bands {
		r.problems.Add(band.Fault)
		if i > 0 {
			r.skipRow(band.Title, skipped.ReasonHeader)
		}
		r.readTitles(band, above, named[i], i == 0)
		r.checkTitles(band, above)
		rows := band.Rows
		if named[i+1] != "" {
			r.skipRow(rows[len(rows)-1], skipped.ReasonTitle)
			rows = rows[:len(rows)-1]
		}
		lastStudent := -1
		for at := 0; at < len(band.Headers) && band.Fault == nil; at++ {
			last, err := r.readList(ctx, rows, &band.Headers[at], &r.titles[at])
			if err != nil {
				return err
			}
			lastStudent = max(lastStudent, last)
		}
		if len(band.Rows) == 0 { // it was a title, or the upper half of a header
			above = append(slices.Clip(above), band.Title)
		} else {
			above = band.Rows[lastStudent+1:]
		}
	}
	slices.SortStableFunc(r.skippedRows[firstSkipped:], func(a, b skipped.Entry) int { return cmp.Compare(a.Line, b.Line) })
	r.useTitleBelow(r.rows[firstStudent:])
	r.problems.Add(r.contradiction())
	if len(r.rows) > firstStudent {
		r.compareWithOthers(bands)
	}
	return nil
}

// compareWithOthers notes a sheet without numbers or a class. Beside sheets of numbered students, it may well list adults.
func (r *sheetReader) compareWithOthers(bands []sheet.Band) {
	numbered := slices.ContainsFunc(bands, func(band sheet.Band) bool {
		_, has := band.Headers[0].Columns[numberKey]
		return has
	})
	tab := normalize.ParseClass(classOfSheet(r.Name, r.singleSheet))
	namesClass := tab.Grade+tab.Number > 0 || strings.HasSuffix(r.Name, "班") || len(r.stated) > 0
	r.numbered = r.numbered || numbered
	if !numbered && !namesClass && !r.taken && !skipped.AboutChildren.MatchString(r.Name) {
		r.unlike = append(r.unlike, r.Name)
	}
}

// skipRow records a row that isn't part of a list.
func (r *sheetReader) skipRow(row sheet.Row, reason skipped.Reason) {
	first := row.Cells[slices.IndexFunc(row.Cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })]
	r.skippedRows = append(r.skippedRows, skipped.Entry{Sheet: r.Name, Line: row.Number, Text: input.Excerpt(first), Reason: reason})
}

// readList reads the rows below one header, and returns the index of its last student.
func (r *sheetReader) readList(ctx context.Context, rows []sheet.Row, header *sheet.Header, heading *titles) (last int, err error) {
	r.columnTitles = r.columnTitlesOf(header)
	record := func(i int) sheet.Record { return r.RecordOf(header, rows[i]) }
	recordAfter := func(i int) sheet.Record {
		if i+1 == len(rows) {
			return r.RecordOf(header, sheet.Row{})
		}
		return record(i + 1)
	}
	_, hasSchool := header.Columns[schoolKey]
	reasons, err := classifyRows(ctx, header, len(rows), record)
	if err != nil {
		return 0, err
	}
	if !hasSchool && r.defaultSchool(*heading) == "" && slices.Contains(reasons, "") {
		if !slices.ContainsFunc(r.problems, func(p *problem.Problem) bool { return p.Key == "school_column_missing" && p.Sheet == r.Name }) {
			r.problems.Add(problem.New(problem.Invalid, "school_column_missing").At(r.Name, header.Row))
		}
		return len(rows) - 1, nil
	}
	places := newPlacer(r, reasons, record)
	last = -1
	for i, reason := range reasons {
		if err := r.checkLimits(ctx); err != nil {
			return last, err
		}
		row := Row{Sheet: r.Name, Line: rows[i].Number, column: header.Columns[nameKey]}
		row.Name = nameIn(record(i))
		if reason == "" {
			last = i
		}
		var question *problem.Problem
		var headed status // what the row says of those below, if it is a heading
		if reason == "" || reason == skipped.ReasonUnplaced {
			var leaver skipped.Reason
			leaver, question = r.checkLeaver(record(i), recordAfter(i), header, heading)
			reason = cmp.Or(leaver, reason)
		} else {
			headed = statusInTitle(textOf(record(i)))
		}
		switch {
		case reason == blank:
			continue
		case r.leaveOut.hasRow(row, r.singleSheet) && (reason == "" || reason == skipped.ReasonAdult || reason == mayHaveLeft):
			reason = skipped.ReasonLeftOut
		case r.takeIn.hasRow(row, r.singleSheet) && row.Name != "" && headed != unclear: // taking such a heading in means its block
			reason, row.takenIn = "", true
		case reason == mayHaveLeft:
			r.ask(question)
		case reason == "" && !r.taken && ofAdults(header, *heading):
			reason = skipped.ReasonAdult
		}
		if reason == "" {
			r.problems.Add(r.addStudent(row, record(i), places, *heading))
			continue
		}
		text := textOf(record(i))
		if headed == stays {
			places.observe(record(i), reason)
		}
		mayBeTitle := reason == skipped.ReasonNoName || reason == skipped.ReasonNote && (row.Name == "" || record(i).Text(classKey) == "")
		if (headed != stays || mayBeTitle && isTitle(text)) && r.applyTitle(heading, text, row.Line) {
			reason = skipped.ReasonTitle
		}
		r.skipRecord(row, record(i), reason)
	}
	return last, nil
}

// addStudent completes a row from its record and adds it, or returns what is wrong with it.
func (r *sheetReader) addStudent(row Row, record sheet.Record, places *placer, heading titles) *problem.Problem {
	person, fault := identify(r.keys, record)
	if fault != nil {
		return fault
	}
	person.Name = row.Name
	row.Person = person
	if fault := places.place(&row, record, heading); fault != nil {
		return fault
	}
	if row.Name == "" {
		return record.Fault("cell_empty", nameKey)
	}
	if column, limit := row.tooLong(); column != "" {
		return record.Fault("cell_too_long", column, "Max", limit)
	}
	if sheet.IsUndecodable(row.School + row.Class + row.district) { // from a row above, or the sheet's name
		return problem.New(problem.Invalid, "roster_place_garbled", "Value", row.School+" "+row.Class).At(r.Name, row.Line)
	}
	r.rows = append(r.rows, row)
	return nil
}

func (r *sheetReader) skipRecord(row Row, record sheet.Record, reason skipped.Reason) {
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
	r.skippedRows = append(r.skippedRows, passed)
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
