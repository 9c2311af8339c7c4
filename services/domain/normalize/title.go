package normalize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"daka/services/platform/input"
)

const (
	chineseGrade  = `(?:[东西南北新老]校区)?(?:(?:初中?部?|高中?部?)?` + gradeNumeral + ` ?年[级級]|(?:初中?|高中?)[一二三123]|(?:初|高)?20\d\d ?[级届])`
	chineseNumber = `第? ?\(? ?(?:` + numeral + `|[A-Za-z]) ?\)? ?班(?: ?\([^()]{0,8}(?:校区|分校|本部|教学点)\))?`
	// notWithin keeps a class from being found inside a year, a range of grades or a longer number.
	notWithin = `(?:^|[^-~至到、/.A-Za-z\d十])`
)

var (
	labelledClass = regexp.MustCompile(`(?i)(?:班 ?[级級别](?:名称)? ?[: ]|\b(?:class|homeroom|form) ?:) ?([^:,;]*?)(?: [^ ]+ ?:|[,;]|$)`)
	labelledGrade = regexp.MustCompile(`(?i)(?:^| )(?:年 ?[级級] ?[: ]|grade ?:) ?([初高\d` + chineseDigits + `十][^ :,;]*)(?:[ ,;]|$)`)
	// padding matches what a title says beside its class: a count, a place for a stamp, and the word for a list.
	padding = regexp.MustCompile(`(?i)\((?:共 ?)?\d+ ?[人名]\)|\(?共 ?\d+ ?(?:人|名|个?班)\)?|\([盖公]章\)|` +
		`(?:学生|幼儿)?(?:名单|[花点]?名册|名录)|(?:\b(?:class|students?|pupils?) )?\b(?:list|roster|register)\b`)
	gradeInTitle = regexp.MustCompile(notWithin + `(` + chineseGrade + `)(?:[^-~至到、览]|$)`)
	// Each of these holds a label in its first group. The most specific come first.
	titleForms = []*regexp.Regexp{
		regexp.MustCompile(`(?:^|[ 园])([大中小托]班? ?` + chineseNumber + `)`),
		regexp.MustCompile(notWithin + `(` + chineseGrade + ` ?` + chineseNumber + `)`),
		regexp.MustCompile(notWithin + `(` + chineseGrade + ` ?\(` + numeral + `\))`),
		regexp.MustCompile(notWithin + `(` + gradeNumeral + `(?:年|[-.]| )?` + chineseNumber + `)`),
		regexp.MustCompile(notWithin + `(` + chineseGrade + ` ?[^\PL各全入分编]{1,4}?班)(?:[^级主]|$)`),
		regexp.MustCompile(`(?i)\b(class \w{1,2},? (?:grade|year) \d\d?|(?:grade|year) \d\d?(?:,? class \w+|[a-z]\b|-\d\d?\b))`),
		regexp.MustCompile(`(?i)\b(class (?:\d[\w-]*|[a-z]))\b`),
		regexp.MustCompile(notWithin + `(\(?` + numeral + `\)?班)(?:[^级主]|$)`),
		gradeInTitle,
		regexp.MustCompile(`(?i)\b((?:grade|year) \d\d?(?: [a-z]+$)?)\b`),
		regexp.MustCompile(`(?:^|[ 学园校])([^\PL各全入分编学园校]{1,5}班)$`),
	}
	anotherClass = regexp.MustCompile(`班 ?[、和与及,] ?\(?[` + anyNumeral + `]+\)?班`)
)

// ClassIn returns the class, or just the grade, that a title such as 青禾小学三年级2班学生名单 states.
// It is empty if the title states none, or several.
func ClassIn(title string) string {
	title = WithoutPadding(title)
	var grade string
	if parts := labelledGrade.FindStringSubmatch(title); parts != nil {
		grade = parts[1]
	}
	if parts := labelledClass.FindStringSubmatch(title); parts != nil && strings.Trim(parts[1], "_ ") != "" {
		if elsewhere := gradeInTitle.FindStringSubmatch(strings.Replace(title, parts[0], " ", 1)); elsewhere != nil {
			grade = cmp.Or(grade, elsewhere[1])
		}
		title = strings.Trim(parts[1], "_ ")
		if first, _, more := strings.Cut(title, "班 "); more {
			title = first + "班"
		}
		return JoinClass(grade, Tidy(title))
	}
	if anotherClass.MatchString(title) {
		return grade
	}
	for _, form := range titleForms {
		found := form.FindAllStringSubmatch(title, -1)
		if len(found) == 0 {
			continue
		}
		if slices.ContainsFunc(found, func(other []string) bool { return ParseClass(other[1]) != ParseClass(found[0][1]) }) {
			return grade
		}
		return JoinClass(grade, tidyLabel(found[0][1]))
	}
	if grade != "" && ParseClass(grade).Grade == 0 && ParseClass(grade).Rest == "" {
		return grade + "年级" // a bare 3 would be a class's number
	}
	return grade
}

// WithoutPadding removes from a title or a sheet's name what can't be part of a label, such as （45人） and 学生名单.
func WithoutPadding(title string) string {
	return input.Tidy(padding.ReplaceAllString(input.Narrow(title), " "))
}

// tidyLabel drops the gaps that a printed form leaves for the numbers in 三年级（ 2 ）班.
func tidyLabel(label string) string {
	if strings.Contains(label, "班") && !digitsApart.MatchString(label) {
		return strings.ReplaceAll(label, " ", "")
	}
	return label
}
