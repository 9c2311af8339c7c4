package rosters

import (
	"regexp"
	"strings"
	"unicode"

	"daka/services/platform/input"
)

// status is whether children have left the school, as a title, a sheet's name or a remark tells it.
type status int

const (
	stays   status = iota
	unclear        // such as 转学, which may mean arriving or leaving
	left
)

// The parts of the patterns below.
const (
	leaving = `((已经?)?(转出|轉出|转走|退学|退學|辍学|休学|休學|离校|離校)|已经?(转学|轉學|毕业|畢業))`
	// moving adds the words that don't say which way a child goes, or whether they have gone yet.
	moving     = `(拟|待|即将|申请|[应往历]届)?(` + leaving + `|转学|轉學|毕业|畢業|(学籍)?异动)`
	numbering  = `(\d+\.|[一二三四五六七八九\d]+、|附件?\d?:?|以下[为是]?)?`
	titleStart = numbering + `([^含除]*(学期|学年|年度?|月份?|[级届班]|学校|[小中]学)|本校|本期)?`
	titleEnd   = `的?(学生|學生|同学|人员|幼儿|生)?(名单|名單|花?名册|情况|信息|登记|一览)?表?(如下|有)?`
	and        = `[、及和与或/,]?`
	vagueWords = `(毕业|畢業|离校|離校)`
	remarkDate = `([\d./年月日 -]|[本上]学期)*`
)

var (
	// leaversTitle matches the heading of a list of leavers, but not a remark such as 苏念已转出. Graduates count only if no grade or
	// year is named, since 六年级毕业生 may still be at school.
	leaversTitle = regexp.MustCompile(`(?i)^` + titleStart + leaving + `(` + and + leaving + `)*` + titleEnd + `$|` +
		`^` + numbering + `([往历]届)?(毕业|畢業)(离校)?` + titleEnd + `$|` +
		`^((students?|pupils?)(who)?(have)?)?(leavers|withdrawn|withdrawals|transferredout|transfersout|graduated|graduates)` +
		`(students?|pupils?)?(list)?$`)
	moversTitle = regexp.MustCompile(`(?i)^` + titleStart + `(转入` + and + `)?` + moving + `(` + and + `(` + moving + `|转入|复学))*` +
		titleEnd + `$|^(students?|pupils?)?transfer(s|red)?(students?|pupils?)?(list)?$`)
	// noteOnOneChild matches 苏念于9月转出, which has the form of a heading with a date.
	noteOnOneChild = regexp.MustCompile(`^[^\d级班校学年]{2,5}(\d+月份?|[本上]学期)` + moving + `$`)
	titleAsides    = regexp.MustCompile(`,?共?\d+\s*[人名]:?$|\([^)]*\d[^)]*\)$|[\s()【】\[\]*=—-]|:\s*$`)

	leaverRemark = regexp.MustCompile(`(?i)(^|\()` + remarkDate + `(` + leaving + `|毕业|畢業|withdrawn|transferred out|graduated)` +
		`(生|中|[一半]年|[至到往].+|\(` + remarkDate + `\))?\)?$`)
	// vagueRemark matches 2027年6月毕业 and 16.30离校, which may be said of a child who is still enrolled.
	vagueRemark = regexp.MustCompile(`[^已经(]` + vagueWords + `|^` + vagueWords + `.`)
	// hasOtherSense matches what may describe lunchtime or a parent's schooling, unless its column is aboutStatus.
	hasOtherSense = regexp.MustCompile(`(?i)(^|[^已经])` + vagueWords + `|graduated`)
	aboutStatus   = regexp.MustCompile(`(?i)^$|^(学生)?姓名$|^情况$|[备備][注註]|说明|状态|学籍|[异变]动|去向|在[校籍读]|就读|status|remark|note|comment|name`)
	moverRemark   = regexp.MustCompile(`(?i)^` + remarkDate + `(` + moving + `生?|transfer(red)?)$`)
	// mentionsMoving leaves out 毕业 and 离校, which also describe a parent's schooling and the way home.
	mentionsMoving = regexp.MustCompile(`(?i)[转轉][出走往学學]|[退休辍][学學]|已经?(毕业|畢業|离校|離校)|leavers|withdrawn|\btransferred\b`)
	saysStaying    = regexp.MustCompile(`(?i)^[由从自].*[转轉][出学學]$|[转轉][学學]?[入来來]$|[复復][学學]$|(不含|[未无非])[转轉退休]|transferred (in|from)\b`)
	asksIfLeft     = regexp.MustCompile(`^(是否)?(` + moving + `)(是/否)?$`)
	asksIfStaying  = regexp.MustCompile(`^(是否)?在[校籍读](是/否)?$`)
	saysYes        = regexp.MustCompile(`(?i)^(是|[√✓✔]|y|yes|true|1)$`)
	saysNo         = regexp.MustCompile(`(?i)^(否|不是?|[×✗x]|n|no|false|0)$`)
	saysNothing    = regexp.MustCompile(`^([-—/无]+|未.*|没有.*|在[校籍读]|正常)$`)
	moversSheet    = regexp.MustCompile(`(?i)离校|離校|(毕业|畢業)($|[^班年])|transfer`)
)

// mayMentionLeaving is a cheap test that rules out nearly all cells before the regular expressions run.
func mayMentionLeaving(text string) bool {
	if strings.ContainsAny(text, "转轉退休辍离離毕畢异") {
		return true
	}
	if len(text) < len("leavers") || text[0] > unicode.MaxASCII || !unicode.IsLetter(rune(text[0])) {
		return false
	}
	text = strings.ToLower(text)
	return strings.Contains(text, "leavers") || strings.Contains(text, "withdraw") || strings.Contains(text, "transfer") ||
		strings.Contains(text, "graduate")
}

// statusInTitle returns what a title says of the children below it.
func statusInTitle(title string) status {
	if !mayMentionLeaving(title) {
		return stays
	}
	switch title = titleAsides.ReplaceAllString(input.Narrow(title), ""); {
	case noteOnOneChild.MatchString(title):
		return stays
	case leaversTitle.MatchString(title):
		return left
	case moversTitle.MatchString(title):
		return unclear
	default:
		return stays
	}
}

// listsLeavers reports whether a title heads a list of children who have left the school, or may have.
func listsLeavers(title string) bool { return statusInTitle(title) != stays }

// statusInRemark returns what a cell says of the child in its row.
func statusInRemark(cell string) status {
	switch cell = input.Narrow(cell); {
	case leaverRemark.MatchString(cell) && (vagueRemark.MatchString(cell) || saysStaying.MatchString(cell)):
		return unclear
	case leaverRemark.MatchString(cell):
		return left
	case listsLeavers(cell):
		return statusInTitle(cell)
	case moverRemark.MatchString(cell), mentionsMoving.MatchString(cell) && !saysStaying.MatchString(cell):
		return unclear
	default:
		return stays
	}
}

// statusInAnswer returns what a cell says below a title such as 是否转出 or 是否在校.
func statusInAnswer(title, cell string) status {
	cell = input.Narrow(cell)
	asked := asksIfLeft.FindStringSubmatch(title)
	switch {
	case asked == nil && saysNo.MatchString(cell): // the title is asksIfStaying
		return unclear
	case asked == nil, saysNo.MatchString(cell), saysNothing.MatchString(cell):
		return stays
	case saysYes.MatchString(cell):
		return statusInRemark(asked[2])
	default: // such as 拟转 or 待定
		return unclear
	}
}

// statusInSheetName returns what a sheet's name says of all its children.
func statusInSheetName(name string) status {
	switch {
	case listsLeavers(name):
		return statusInTitle(name)
	case (mentionsMoving.MatchString(name) || moversSheet.MatchString(name)) && !saysStaying.MatchString(input.Narrow(name)):
		return unclear
	default:
		return stays
	}
}

// isRemarkOnOneChild tells a remark such as 转学生 from a heading such as 转学学生.
func isRemarkOnOneChild(cell string) bool {
	cell = input.Narrow(cell)
	return leaverRemark.MatchString(cell) || moverRemark.MatchString(cell)
}
