package normalize

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"daka/services/platform/input"
)

// MaxClassList is the longest list of classes, in characters.
const MaxClassList = 500

const (
	listItem     = `(?:[` + anyNumeral + `]+|[A-Za-z])`
	longestRange = 40
)

var (
	dashes = regexp.MustCompile(` ?[-–—―]+ ?`)
	// bracketedList matches the (1、2)班 of 三(1、2)班.
	bracketedList = regexp.MustCompile(`([^、,;])\( ?(` + listItem + `)班?((?:[-~至到、,;/. 和与及&+]+` + listItem + `班?)+) ?\) ?(班?)`)
	listSeparator = regexp.MustCompile(`[、,;]`)
	conjunction   = regexp.MustCompile(`[/&+|\\]|\band\b|([班)` + anyNumeral + `]) ?[和与及]`)
	rangeSign     = regexp.MustCompile(`-|~|〜|至|到| to `)
	// adjacent matches where one class ends and the next begins with nothing between them, as in 1班2班 and (1)(2).
	adjacent   = regexp.MustCompile(`([)` + anyNumeral + `]班|\))(\(?[初高` + anyNumeral + `])`)
	numberPair = regexp.MustCompile(`^(\d+)([-/. ])(\d+)(班?)$`)
	lastNumber = regexp.MustCompile(`^(.*?)(\d+|十?[` + chineseDigits + `]|十)(\)?班?)$`)
	latinWord  = regexp.MustCompile(`[A-Za-z]{2}`)
	codeName   = regexp.MustCompile(`^[A-Za-z]+[- ]?\d+[A-Za-z]?班?$`) // such as K1

	noSingleClass = regexp.MustCompile(`(?i)全[部体校年级]|所有|各[班年]|待定|^(?:all\b|暂?无$)|班 ?[ 和与及].*班|\band\b|^[^\pL\d]*$`)
	afterClass    = regexp.MustCompile(`[)` + anyNumeral + `]班.`)
	campus        = regexp.MustCompile(`(?:校区|分校|部|教学点)\)?$`)
	cohortInRest  = regexp.MustCompile(`^\D*\d+年?[级届]`)
	// strayNumber matches a number or a grade among the words that ParseClass took for a class's name.
	strayNumber = regexp.MustCompile(`\d|年级|^[-.至到和与及` + anyNumeral + `]+$|[-至到和与及][` + anyNumeral + `]`)
)

// ClassesIn reads a list of classes, such as 三年级1、2班, 三(1、2)班, 三1/三2 or 六年级1-3班. Classes that state no grade are in grade,
// which may be empty. A label for which exists is true is never split. ClassesIn reports false if the text is unclear.
func ClassesIn(text, grade string, exists func(label string) bool) ([]string, bool) {
	list := classList{exists: exists, grade: grade, endsInClassWord: strings.HasSuffix(text, "班")}
	narrow := input.Narrow(text)
	if !exists(narrow) {
		narrow = bracketedList.ReplaceAllString(dashes.ReplaceAllString(narrow, "-"), "$1($2)$4$3")
	}
	if !list.read(narrow) {
		return nil, false
	}
	if list.bareGrade != "" { // a small school may have one class in each grade
		return []string{list.bareGrade}, len(list.labels) == 0
	}
	lacksGrade := func(label string) bool { class := ParseClass(label); return class.Number > 0 && class.NeedsGrade() }
	hasGrade := func(label string) bool { return !ParseClass(label).NeedsGrade() }
	if slices.ContainsFunc(list.labels, lacksGrade) && slices.ContainsFunc(list.labels, hasGrade) {
		return nil, false // the 三 of 三、四年级1班 is no class
	}
	if strings.Contains(text, "（") {
		for i, label := range list.labels {
			list.labels[i] = strings.NewReplacer("(", "（", ")", "）").Replace(label)
		}
	}
	return list.labels, true
}

// classList is a list of classes that is being read. Its methods report false if they meet something unclear.
type classList struct {
	exists          func(label string) bool
	endsInClassWord bool // the last 班 of 1、2班 serves every class

	labels    []string
	grade     string // for classes that state none
	bareGrade string // a grade that no class has followed yet
	previous  string // the latest label, whose spelling a bare number takes
}

func (l *classList) read(text string) bool {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return true
	case l.exists(text):
		return l.add(text)
	case listSeparator.MatchString(text):
		return l.readEach(listSeparator.Split(text, -1))
	}
	text = l.withClassWord(text)
	if pair := numberPair.FindStringSubmatch(text); pair != nil {
		return l.readPair(pair)
	}
	if isOneClass(text) {
		return l.add(text)
	}
	return l.split(text)
}

func (l *classList) readEach(parts []string) bool {
	for _, part := range parts {
		if !l.read(part) {
			return false
		}
	}
	return true
}

func (l *classList) withClassWord(text string) string {
	if l.endsInClassWord && !strings.HasSuffix(text, "班") && lastNumber.MatchString(text) && !ParseClass(text).IsGrade() {
		return text + "班"
	}
	return text
}

// split reads a text that is more than one class, but has no comma.
func (l *classList) split(text string) bool {
	if conjunction.MatchString(text) {
		parts := strings.Split(conjunction.ReplaceAllString(text, "$1、"), "、")
		return strings.Trim(strings.Join(parts, ""), " ") != "" && l.readEach(parts)
	}
	for _, at := range rangeSign.FindAllStringIndex(text, -1) {
		first, last := l.withClassWord(strings.TrimSpace(text[:at[0]])), strings.TrimSpace(text[at[1]:])
		if isRange(first, last) {
			return l.addRange(first, ParseClass(last).Number)
		}
	}
	if adjacent.MatchString(text) {
		return l.read(adjacent.ReplaceAllString(text, "$1、$2"))
	}
	for _, separator := range []string{" ", "."} {
		parts := strings.Split(text, separator)
		// The 三 of "三 1 2班" may be a grade, and a word such as 语文 or Grade is no class.
		opensWithNumber := l.grade == "" && ParseClass(parts[0]).NeedsGrade() && numerals.FindString(parts[0]) == parts[0]
		isWord := func(part string) bool { return !numerals.MatchString(part) && !strings.HasSuffix(part, "班") }
		if len(parts) > 1 && !latinWord.MatchString(text) && !slices.ContainsFunc(parts, isWord) {
			return !opensWithNumber && l.readEach(parts)
		}
	}
	return false
}

// readPair reads two numbers: 3-2 is class 2 of grade 3, but within grade 6, 1-3班 is a range and 1/2班 a list.
func (l *classList) readPair(pair []string) bool {
	text, first, separator, second, classWord := pair[0], valueOf(pair[1]), pair[2], valueOf(pair[3]), pair[4]
	stated := ParseClass(l.grade)
	grade := cmp.Or(stated.Grade, stated.Number)
	switch {
	case first > 100: // 301-303
	case l.grade == "", first >= second, numberPair.MatchString(l.previous), first == grade && classWord == "":
		return isOneClass(text) && l.add(text)
	case first == grade, classWord == "":
		return false
	}
	if separator == "-" {
		return isRange(pair[1], pair[3]) && l.addRange(pair[1]+classWord, second)
	}
	return l.add(pair[1]+classWord) && l.add(pair[3]+classWord)
}

func isRange(first, last string) bool {
	from, to := ParseClass(first), ParseClass(last)
	sameGrade := to == Class{Number: to.Number} || to == Class{Grade: from.Grade, Number: to.Number, Rest: from.Rest}
	return isOneClass(first) && isOneClass(last) && sameGrade && 0 < from.Number && from.Number < to.Number &&
		to.Number-from.Number < longestRange
}

func (l *classList) addRange(first string, last int) bool {
	if !l.add(first) {
		return false
	}
	for number := ParseClass(first).Number + 1; number <= last; number++ {
		if !l.add(l.withClassWord(strconv.Itoa(number))) {
			return false
		}
	}
	return true
}

// add takes one label, or a grade for the labels that follow.
func (l *classList) add(label string) bool {
	label = Tidy(label)
	class := ParseClass(label)
	switch {
	case class.IsGrade():
		waiting := l.bareGrade
		l.grade, l.bareGrade, l.previous = label, label, ""
		return waiting == ""
	case class.Grade > 0:
		l.grade = GradeLabel(class.Grade, label)
	case class.NeedsGrade() && class.Number > 0 && l.previous != "" && campus.MatchString(label):
		return false // the campus may be that of the earlier classes too
	case class.NeedsGrade():
		label = l.inGrade(label)
	}
	l.labels, l.previous, l.bareGrade = append(l.labels, label), label, ""
	return isOneClass(label) || l.exists(label)
}

// inGrade completes a label that states no grade. After 三(1)班, a bare 2 becomes 三(2)班.
func (l *classList) inGrade(label string) string {
	before, own := lastNumber.FindStringSubmatch(l.previous), lastNumber.FindStringSubmatch(label)
	if class := ParseClass(label); before != nil && own != nil && class.Rest == "" {
		wanted := ParseClass(l.previous)
		wanted.Number = class.Number
		if alike := before[1] + own[2] + before[3]; ParseClass(alike) == wanted {
			return alike
		}
	}
	return JoinClass(l.grade, label)
}

// isOneClass reports whether a label is one class and no more. ParseClass would take the rest of a list for the class's name.
func isOneClass(label string) bool {
	class := ParseClass(label)
	switch {
	case strings.Count(label, "(") != strings.Count(label, ")"), noSingleClass.MatchString(label):
		return false
	case class.Grade > 0 && class.Number > 0 && class.Rest == "":
		return true
	case strings.ContainsAny(label, `/&+|\~〜、,;`):
		return false
	case afterClass.MatchString(label) && (!campus.MatchString(label) || strings.Count(label, "班") > 1):
		return false
	case class.Grade+class.Number == 0 && codeName.MatchString(label):
		return true
	default:
		return !strayNumber.MatchString(cohortInRest.ReplaceAllString(class.Rest, ""))
	}
}
