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

// blank is the reason of a row that has nothing in this list, but has in one beside it.
const blank skipped.Reason = "blank"

var (
	adultRole   = regexp.MustCompile(`(?i)^副?(` + skipped.AdultWords + `|校长|主任|管理员|aide|admin(istrator)?|proctor|relative|principal)$`)
	teacherMark = regexp.MustCompile(`(?i)^(副?班主任|(..)?[教老]师|([a-z]+ )?teacher)$`)
	headcount   = regexp.MustCompile(`(?i)^共?[\d.,]+ ?(人|名|位|students?|pupils?)?$`)
)

// unsure is the reason of a row that is a student only if it stands among students.
const unsure skipped.Reason = "unsure"

// judge says why each row of a list is no student, by its shape beside its neighbours. A student's reason is empty.
func judge(ctx context.Context, header *sheet.Header, count int, record func(int) sheet.Record) ([]skipped.Reason, error) {
	usual := usualRowOf(header, count, record)
	reasons := make([]skipped.Reason, count)
	last, unbroken := -1, false
	for i := 0; i < count && ctx.Err() == nil; i++ {
		reasons[i] = usual.judge(record(i))
		if last >= 0 && (reasons[i] == "" || reasons[i] == unsure) && isTally(record(last), record(i)) {
			reasons[i] = skipped.ReasonNote
		}
		// A plain name carries the list on, unless a gap or a note comes first.
		unbroken = reasons[i] == "" || unbroken && reasons[i] == unsure && record(i).Number == record(i-1).Number+1
		if reasons[i] == "" || unbroken && normalize.ShapeOfName(nameIn(record(i))) == normalize.ClearName {
			last = i
		}
	}
	for i, reason := range reasons {
		if reason == unsure && ctx.Err() == nil {
			at := position{amid: i <= last || last < 0, oneOfSeveral: i+1 < count && reasons[i+1] == unsure || i > last+1}
			if i > 0 && reasons[i-1] == "" {
				at.follows, at.counts = record(i).Number == record(i-1).Number+1, countsOn(record(i-1), record(i))
			}
			reasons[i] = usual.settle(record(i), at)
		}
	}
	markUnplaced(header, reasons, record)
	return reasons, ctx.Err()
}

// markUnplaced finds the rows that have neither a class nor a number, among students of their school who all state their class.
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

func (u usualRow) judge(record sheet.Record) skipped.Reason {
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

// hasAdultRole spares a numbered pupil whose post in the class is 管理员, or whose parents are 教职工.
func hasAdultRole(record sheet.Record) bool {
	role := record.Text(roleKey)
	mayBePupils := record.Text(numberKey) != "" && strings.ContainsFunc(role, input.IsCommonChinese) && role != "家长"
	return role != "" && (teacherMark.MatchString(role) || adultRole.MatchString(role) && !mayBePupils)
}

// isMarkedTeacher finds a row that lacks the number of its neighbours, and says 班主任 beside the name.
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

// isNumberedName takes 张伟2, by which schools tell namesakes apart.
func isNumberedName(name string) bool {
	return normalize.ShapeOfName(strings.TrimRight(name, "0123456789 ")) >= normalize.PossibleName
}

// reads reports whether a column is one that Daka reads, or one of figures, and so no column of remarks.
func (u usualRow) reads(column int) bool {
	for key, index := range u.header.Columns {
		if index == column && key != roleKey && key != staffKey {
			return true
		}
	}
	return u.kinds[column] == codeCell
}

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

// isTally finds a count that has the shape of a student: a word of forms, with a number that doesn't go beyond the classmate's above.
func isTally(student, record sheet.Record) bool {
	before, beforeErr := strconv.Atoi(student.Text(numberKey))
	number, err := strconv.Atoi(record.Text(numberKey))
	return beforeErr == nil && err == nil && number <= before && student.Text(classKey) == record.Text(classKey) &&
		normalize.ShapeOfName(nameIn(record)) == normalize.Paperwork
}

func countsOn(above, record sheet.Record) bool {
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

// settle decides a row that looks like a student in its name or in its other cells, but not in both.
func (u usualRow) settle(record sheet.Record, at position) skipped.Reason {
	name := nameIn(record)
	if name == "" {
		// A form's spare lines are numbered. Elsewhere, a missing name is a fault to report.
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

// isForeign finds a name that can't be expected to begin with a Chinese surname.
func isForeign(name string, shape normalize.NameShape) bool {
	return shape == normalize.PossibleName && !strings.ContainsFunc(name, input.IsCommonChinese)
}

// hasLabel finds a row such as 校长 beside 王建国.
func hasLabel(record sheet.Record) bool {
	for _, cell := range record.Own() {
		if kindOf(cell) == labelCell || adultRole.MatchString(input.Narrow(cell)) || normalize.ShapeOfName(cell) == normalize.Paperwork {
			return true
		}
	}
	return false
}
