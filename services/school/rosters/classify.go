package rosters

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"

	"daka/services/domain/normalize"
	"daka/services/domain/skipped"
	"daka/services/platform/input"
	"daka/services/platform/sheet"
)

// blank marks a row that is empty in this list, but not in a list beside it.
const blank skipped.Reason = "blank"

var (
	adultRole   = regexp.MustCompile(`(?i)^副?(` + skipped.AdultWords + `|校长|主任|管理员|aide|admin(istrator)?|proctor|relative|principal)$`)
	teacherMark = regexp.MustCompile(`(?i)^(副?班主任|(..)?[教老]师|([a-z]+ )?teacher)$`)
	headcount   = regexp.MustCompile(`(?i)^共?[\d.,]+ ?(人|名|位|students?|pupils?)?$`)
)

// unsure marks a row that counts as a student only if it stands among students.
const unsure skipped.Reason = "unsure"

// classifyRows returns, for each row of a list, why it isn't a student, or "" if it is. It compares each row with its neighbours.
func classifyRows(ctx context.Context, header *sheet.Header, count int, record func(int) sheet.Record) ([]skipped.Reason, error) {
	usual := usualRowOf(header, count, record)
	reasons := make([]skipped.Reason, count)
	last, unbroken := -1, false
	for i := 0; i < count && ctx.Err() == nil; i++ {
		reasons[i] = usual.classify(record(i))
		if last >= 0 && (reasons[i] == "" || reasons[i] == unsure) && isTally(record(last), record(i)) {
			reasons[i] = skipped.ReasonNote
		}
		// A clear name continues the list, unless a gap or a note comes first.
		unbroken = reasons[i] == "" || unbroken && reasons[i] == unsure && record(i).Number == record(i-1).Number+1
		if reasons[i] == "" || unbroken && normalize.ShapeOfName(nameIn(record(i))) == normalize.ClearName {
			last = i
		}
	}
	for i, reason := range reasons {
		if reason == unsure && ctx.Err() == nil {
			at := position{amid: i <= last || last < 0, oneOfSeveral: i+1 < count && reasons[i+1] == unsure || i > last+1}
			if i > 0 && reasons[i-1] == "" {
				at.follows, at.counts = record(i).Number == record(i-1).Number+1, continuesNumbering(record(i-1), record(i))
			}
			reasons[i] = usual.resolveUnsure(record(i), at)
		}
	}
	markUnplaced(header, reasons, record)
	return reasons, ctx.Err()
}

// markUnplaced marks the rows that have neither a class nor a number, where most of their school's rows have both.
func markUnplaced(header *sheet.Header, reasons []skipped.Reason, record func(int) sheet.Record) {
	_, hasClass := header.Columns[classKey]
	if _, hasNumber := header.Columns[numberKey]; !hasClass || !hasNumber {
		return
	}
	unplaced, placed := map[string][]int{}, map[string]int{} // by school
	school := ""
	for i, reason := range reasons {
		if reason != "" {
			continue
		}
		school = cmp.Or(record(i).Text(schoolKey), school)
		switch class, number := record(i).Text(classKey), record(i).Text(numberKey); {
		case class == "" && number != "":
			return
		case class == "":
			unplaced[school] = append(unplaced[school], i)
		case number != "":
			placed[school]++
		}
	}
	for school, rows := range unplaced {
		for i := 0; i < len(rows) && placed[school] > len(rows); i++ {
			reasons[rows[i]] = skipped.ReasonUnplaced
		}
	}
}

// classify returns why one row isn't a student, "" if it is, or unsure if its position must decide.
func (u usualRow) classify(record sheet.Record) skipped.Reason {
	first, firstCell := -1, ""
	for first, firstCell = range record.Own() {
		break
	}
	name := nameIn(record)
	fits, misfits := u.compare(record)
	switch {
	case first < 0:
		return blank
	case listsLeavers(name), fits == 0 && aboutStayers.MatchString(name):
		return skipped.ReasonNote
	case hasAdultRole(record), u.isMarkedTeacher(record):
		return skipped.ReasonAdult
	case sheet.IsRemark(firstCell) && (u.reads(first) || fits == 0 || name == ""):
		return skipped.ReasonNote
	case name == "" && kindOf(record.Text(numberKey)) == codeCell:
		return unsure
	case name == "" && (fits > 0 || opensBlock(record)) && misfits == 0:
		return skipped.ReasonNoName
	case name == "":
		return skipped.ReasonNote
	case sheet.IsUndecodable(name), strings.HasPrefix(name, "#") && record.Damage() != nil:
		return ""
	}
	full := fits > 2*misfits && 2*fits >= len(u.kinds)
	switch shape := normalize.ShapeOfName(name); {
	case shape == normalize.AdultName:
		return skipped.ReasonAdult
	case shape >= normalize.PossibleName && fits > misfits:
		return ""
	case shape >= normalize.PossibleName:
		return unsure
	case sheet.IsRemark(name), headcount.MatchString(name) || strings.HasSuffix(input.Narrow(name), ":"):
		return skipped.ReasonNote
	case full && (fits > 1 || shape == normalize.NoName && u.oddNames):
		return ""
	case full, shape == normalize.NoName && (u.oddNames || len(u.kinds) == 0) && isNumberedName(name):
		return unsure
	default:
		return skipped.ReasonNote
	}
}

// hasAdultRole reports whether the role column marks an adult. A Chinese role doesn't mark a numbered row, unless it says teacher or
// 家长: 管理员 may be a pupil's job in the class, and 教职工 may describe the parents.
func hasAdultRole(record sheet.Record) bool {
	role := record.Text(roleKey)
	mayBePupils := record.Text(numberKey) != "" && strings.ContainsFunc(role, input.IsCommonChinese) && role != "家长"
	return role != "" && (teacherMark.MatchString(role) || adultRole.MatchString(role) && !mayBePupils)
}

// isMarkedTeacher reports whether a row lacks the number that its neighbours have, and says 班主任 or the like beside the name.
func (u usualRow) isMarkedTeacher(record sheet.Record) bool {
	if !record.Has(numberKey) || u.kinds[u.header.Columns[numberKey]] != codeCell || record.Text(numberKey) != "" {
		return false
	}
	for column, cell := range record.Own() {
		if column != u.header.Columns[nameKey] && teacherMark.MatchString(input.Narrow(cell)) {
			return true
		}
	}
	return false
}

// isNumberedName accepts a name such as 张伟2, by which schools tell namesakes apart.
func isNumberedName(name string) bool {
	return normalize.ShapeOfName(strings.TrimRight(name, "0123456789 ")) >= normalize.PossibleName
}

// reads reports whether Daka reads a column or the column holds numbers. Any other column may hold remarks.
func (u usualRow) reads(column int) bool {
	for key, index := range u.header.Columns {
		if index == column && key != roleKey && key != staffKey {
			return true
		}
	}
	return u.kinds[column] == codeCell
}

// opensBlock reports whether a row names a grade or a class, which may apply to the rows below.
func opensBlock(record sheet.Record) bool {
	for _, key := range []string{gradeKey, classKey} {
		if class := normalize.ParseClass(record.Text(key)); class.Grade > 0 || class.Number > 0 && class.Rest == "" {
			return true
		}
	}
	return false
}

// position is where an unsure row stands.
type position struct {
	amid         bool // students follow it
	follows      bool // a student stands just above
	counts       bool // one of its numbers is the next after that student's
	oneOfSeveral bool // it isn't the only row after the last student
}

// isTally reports whether a row is a headcount that looks like a student: its name is a word from forms, and its number is no higher
// than that of the classmate above.
func isTally(student, record sheet.Record) bool {
	before, beforeErr := strconv.Atoi(student.Text(numberKey))
	number, err := strconv.Atoi(record.Text(numberKey))
	return beforeErr == nil && err == nil && number <= before && student.Text(classKey) == record.Text(classKey) &&
		normalize.ShapeOfName(nameIn(record)) == normalize.Paperwork
}

// continuesNumbering reports whether some cell holds the number after the one in the cell above.
func continuesNumbering(above, record sheet.Record) bool {
	for column, cell := range record.Own() {
		number, err := strconv.Atoi(strings.TrimSpace(cell))
		if err == nil && column < len(above.Cells) {
			if before, err := strconv.Atoi(strings.TrimSpace(above.Cells[column])); err == nil && number == before+1 {
				return true
			}
		}
	}
	return false
}

// resolveUnsure classifies a row that looks like a student in its name or in its other cells, but not in both.
func (u usualRow) resolveUnsure(record sheet.Record, at position) skipped.Reason {
	name := nameIn(record)
	if name == "" {
		// The unused lines at the end of a printed form have only a number. Elsewhere, a missing name is a fault to report.
		if fits, _ := u.compare(record); !at.amid && (at.oneOfSeveral || fits <= 1) {
			return skipped.ReasonNoName
		}
		return ""
	}
	fits, misfits := u.compare(record)
	shape := normalize.ShapeOfName(name)
	plain := shape == normalize.ClearName
	switch {
	case !plain && normalize.ClassIn(name) != "", strings.HasSuffix(name, "班"):
		return skipped.ReasonNote
	case misfits > 0 && (!plain || hasLabel(record)):
		return skipped.ReasonNote
	case at.amid, at.counts, len(u.kinds) == 0:
		return ""
	case at.follows && (plain || fits > 0 && shape == normalize.NoName || isForeign(name, shape)):
		return ""
	default:
		return skipped.ReasonNote
	}
}

// isForeign reports whether a name has no Chinese characters, and so can't be expected to begin with a Chinese surname.
func isForeign(name string, shape normalize.NameShape) bool {
	return shape == normalize.PossibleName && !strings.ContainsFunc(name, input.IsCommonChinese)
}

// hasLabel reports whether a row has a label in it, such as 校长 beside 王建国.
func hasLabel(record sheet.Record) bool {
	for _, cell := range record.Own() {
		if kindOf(cell) == labelCell || adultRole.MatchString(input.Narrow(cell)) || normalize.ShapeOfName(cell) == normalize.Paperwork {
			return true
		}
	}
	return false
}
