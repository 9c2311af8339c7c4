package rosters

import (
	"regexp"
	"strings"
	"unicode"

	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/sheet"
)

const leaving = `(已经?)?(转出|轉出|转走|退学|退學|休学|休學|离校|離校)`

var (
	// leaversTitle matches the heading of a list of leavers, but not a remark such as 苏念已转出.
	leaversTitle = regexp.MustCompile(`(?i)^(\d+\.|[一二三四五六七八九\d]+、|附件?\d?:?|以下[为是]?)?([^含除]*(学期|学年|年度?|月份?|年级|班|学校|[小中]学)|本校|本期)?` +
		leaving + `([、及和或/,]?` + leaving + `)*的?(学生|學生|同学|人员|幼儿|生)?(名单|名單|花?名册|情况|信息|登记|一览)?表?(如下|有)?$|` +
		`^已(毕业|畢業)的?(学生|學生|同学)(名单|名單)?$|` +
		`^((students?|pupils?)(who)?(have)?)?(leavers|withdrawn|withdrawals|transferredout|transfersout)(students?|pupils?)?(list)?$`)
	leaverMark  = regexp.MustCompile(`(?i)^(` + leaving + `|withdrawn|transferred out)$`)
	titleAsides = regexp.MustCompile(`,?共?\d+\s*[人名]:?$|\([^)]*\d[^)]*\)$|[\s()【】\[\]*=—-]|:\s*$`)
)

// mayNameLeavers is a cheap test that rules out nearly all cells before the regular expressions run.
func mayNameLeavers(text string) bool {
	if strings.ContainsAny(text, "转轉退休离離毕畢") {
		return true
	}
	if len(text) < len("leavers") || text[0] > unicode.MaxASCII || !unicode.IsLetter(rune(text[0])) {
		return false
	}
	text = strings.ToLower(text)
	return strings.Contains(text, "leavers") || strings.Contains(text, "withdraw") || strings.Contains(text, "transfer")
}

// listsLeavers reports whether a title heads a list of children who have left the school.
func listsLeavers(title string) bool {
	return mayNameLeavers(title) && leaversTitle.MatchString(titleAsides.ReplaceAllString(input.Narrow(title), ""))
}

// isMarkedLeaver reports whether a row has a cell such as 已转出. If it finds a leavers' heading in a column left of the names, it starts
// a block of leavers in heading.
func isMarkedLeaver(record sheet.Record, header *sheet.Header, heading *titles) (marked bool) {
	for column, cell := range record.Own() {
		switch {
		case !mayNameLeavers(cell):
		case leaverMark.MatchString(input.Narrow(cell)):
			marked = true
		case column < header.Columns[nameKey] && listsLeavers(cell):
			heading.leavers = true
		}
	}
	return marked
}

// hasLeft reports whether a row lists a child who has left. A block of leavers ends at the next title, or where a class that hasn't
// appeared above begins, with the number 1 or with two rows in a row.
func (r *sheetReader) hasLeft(record, next sheet.Record, header *sheet.Header, heading *titles) bool {
	if heading.leavers && len(r.classesAbove) > 0 && record.Text(classKey) != "" && !r.classesAbove[classCells(record)] {
		sameClass := classCells(next) == classCells(record) || next.Text(classKey) == "" && nameIn(next) != ""
		heading.leavers = !sameClass && normalize.NumberKey(record.Text(numberKey), "") != "1"
	}
	if isMarkedLeaver(record, header, heading) || heading.leavers {
		return !r.taken || !r.ofLeavers
	}
	if record.Text(classKey) != "" {
		r.classesAbove[classCells(record)] = true
	}
	return false
}

func classCells(record sheet.Record) [2]string {
	return [2]string{record.Text(gradeKey), record.Text(classKey)}
}
