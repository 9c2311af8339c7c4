package rosters

import (
	"slices"

	"daka/services/domain/normalize"
	"daka/services/domain/skipped"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// mayHaveLeft marks a row or a sheet that waits for the user to take it in or leave it out.
const mayHaveLeft skipped.Reason = "may_have_left"

// leaverNote is a heading or a remark that speaks of leaving.
type leaverNote struct {
	status  status
	text    string
	line    int
	overAll bool // it stands above the sheet's first class title, so no later class ends its block
}

func headingNote(text string, line int) leaverNote {
	status := statusInTitle(text)
	if status == stays {
		return leaverNote{}
	}
	return leaverNote{status: status, text: text, line: line}
}

// remarkIn returns a row's clearest remark about leaving. A leavers' heading in a column left of the names starts a block in heading.
func (r *sheetReader) remarkIn(record sheet.Record, header *sheet.Header, heading *titles) (remark leaverNote) {
	for column, cell := range record.Own() {
		title := r.columnTitles[column]
		if title.asksStatus {
			if status := statusInAnswer(title.text, cell); status > remark.status {
				remark = leaverNote{status: status, text: title.text + " " + cell, line: record.Number}
			}
		}
		switch {
		case !mayMentionLeaving(cell), cell == heading.leavers.text:
		case column < header.Columns[nameKey] && listsLeavers(cell) && !isRemarkOnOneChild(cell):
			heading.leavers = headingNote(cell, record.Number)
		case hasOtherSense.MatchString(cell) && !title.asksStatus && !aboutStatus.MatchString(title.text):
		case statusInRemark(cell) > remark.status:
			remark = leaverNote{status: statusInRemark(cell), text: cell, line: record.Number}
		}
	}
	return remark
}

type columnTitle struct {
	text       string
	asksStatus bool // it asks whether a child has left, as 是否转出 does
}

// columnTitlesOf returns a list's titles, by column.
func (r *sheetReader) columnTitlesOf(header *sheet.Header) map[int]columnTitle {
	at, found := slices.BinarySearchFunc(r.Rows, header.Row, func(row sheet.Row, number int) int { return row.Number - number })
	if !found {
		return nil
	}
	byColumn := map[int]columnTitle{}
	for column, cell := range r.RecordOf(header, r.Rows[at]).Own() {
		text := titleAsides.ReplaceAllString(input.Narrow(cell), "")
		byColumn[column] = columnTitle{text: text, asksStatus: asksIfLeft.MatchString(text) || asksIfStaying.MatchString(text)}
	}
	return byColumn
}

// endLeavers ends a block of leavers where a class that hasn't appeared above begins, with the number 1 or with two rows in a row.
func (r *sheetReader) endLeavers(record, next sheet.Record, heading *titles) {
	if heading.leavers.status == stays || len(r.classesAbove) == 0 || record.Text(classKey) == "" || r.classesAbove[classCells(record)] {
		return
	}
	sameClass := classCells(next) == classCells(record) || next.Text(classKey) == "" && nameIn(next) != ""
	if sameClass || normalize.NumberKey(record.Text(numberKey), "") == "1" {
		heading.leavers = leaverNote{}
	}
}

// checkLeaver returns why a row is passed over as a leaver, or "". With mayHaveLeft, it also returns the question for the user.
func (r *sheetReader) checkLeaver(record, next sheet.Record, header *sheet.Header, heading *titles) (skipped.Reason, *problem.Problem) {
	r.endLeavers(record, next, heading)
	note, key := r.remarkIn(record, header, heading), "roster_row_may_have_left"
	subject := Subject{Text: nameIn(record)}
	if heading.leavers.status >= note.status {
		note, key = heading.leavers, "roster_list_may_have_left"
		subject = Subject{Text: note.text, Block: true}
	}
	if heading.leavers.status == stays && note.status != left && record.Text(classKey) != "" {
		r.classesAbove[classCells(record)] = true
	}
	asked := Row{Sheet: r.Name, Line: note.line, column: header.Columns[nameKey]}
	switch {
	case note.status == stays, r.taken && note.status <= r.status:
		return "", nil
	case note.status == left:
		return skipped.ReasonLeaver, nil
	case r.takeIn.hasAt(asked, subject, r.singleSheet):
		return "", nil
	case r.leaveOut.hasAt(asked, subject, r.singleSheet):
		return skipped.ReasonLeaver, nil
	default:
		return mayHaveLeft, problem.New(problem.Conflict, key, "Value", input.Excerpt(note.text), "Ref", asked.Ref()).At(r.Name, note.line)
	}
}

// ask adds a question once, although every row of its block raises it.
func (r *sheetReader) ask(question *problem.Problem) {
	if ref := Questioned(question); !r.asked[ref] {
		r.asked[ref] = true
		r.problems.Add(question)
	}
}

// Questioned returns the sheet or the row to take in or leave out, if either choice answers a problem. Otherwise it returns "".
func Questioned(fault *problem.Problem) string {
	switch fault.Key {
	case "roster_sheet_unlike", "roster_sheet_may_have_left":
		return fault.Sheet
	case "roster_list_may_have_left", "roster_row_may_have_left":
		ref, _ := fault.Args[slices.Index(fault.Args, any("Ref"))+1].(string)
		return ref
	default:
		return ""
	}
}

func classCells(record sheet.Record) [2]string {
	return [2]string{record.Text(gradeKey), record.Text(classKey)}
}
