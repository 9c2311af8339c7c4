package normalize

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"daka/services/platform/input"
)

// LastGrade is the last year of senior school.
const LastGrade = 12

// Class is a parsed class label. Two labels name the same class if their Classes are equal.
type Class struct {
	Grade  int    // 0 if the label doesn't say, or if that depends on the school
	Number int    // 0 for none
	Rest   string // whatever else tells it apart, such as a name or a campus
}

const (
	chineseDigits = "一二三四五六七八九"
	anyNumeral    = `\d` + chineseDigits + `十`
	numeral       = `(\d{1,4}|[` + chineseDigits + `]?十[` + chineseDigits + `]?|[` + chineseDigits + `])`
	gradeNumeral  = `(1[0-2]|0?[1-9]|十[一二]?|[` + chineseDigits + `])`
	leadingText   = `^(|.*?[^` + anyNumeral + `])`
	separators    = `-–—_./·、,:`
)

var (
	digitsApart = regexp.MustCompile(`(\d) (\d)`)
	ordinal     = regexp.MustCompile(`第([` + anyNumeral + `(])`)
	oneForm     = strings.NewReplacer(" ", "", "級", "级", "學", "学", "【", "(", "】", ")", "[", "(", "]", ")", "〔", "(", "〕", ")")
	classFirst  = regexp.MustCompile(`^(class\w+?),?(?:of)?((?:grade|year)\d+)$`)

	cohort = regexp.MustCompile(`^(.*?(?:20\d\d|1[3-9]|[23]\d)年?[级届])(.*)$`)
	// Each of these has four groups: leading text, the stage of school, the grade, and what follows.
	gradeForms = []*regexp.Regexp{
		regexp.MustCompile(leadingText + `((?:小学|初中?|高中?)部?|)` + gradeNumeral + `年级(.*)$`),
		regexp.MustCompile(leadingText + `(小学|初中?|高中?|)` + gradeNumeral + `[年级](|[(a-z` + anyNumeral + `].*)$`),
		regexp.MustCompile(leadingText + `(初中?|高中?)([一二三])(|[^班].*)$`),
		regexp.MustCompile(leadingText + `(初中?|高中?)([123])(|[^\d班].*)$`),
		regexp.MustCompile(`^()()(?:grade|year|gr?\.?|y)(1[0-2]|0?[1-9])(|\D.*)$`),
		regexp.MustCompile(`^()()(1[0-2]|[1-9])(?:st|nd|rd|th)(?:grade)?(.*)$`),
		regexp.MustCompile(`^()()(?:class)?(1[0-2]|0?[1-9])([(a-z十` + chineseDigits + `].*|[` + separators + `][\d(a-z].*)$`),
		regexp.MustCompile(leadingText + `(小学?|)([` + chineseDigits + `])([` + separators + `]?\(?(?:\d+|[a-z]|[` + anyNumeral + `]+)\)?班.*)$`),
		regexp.MustCompile(`^()()([` + chineseDigits + `])([` + separators + `]?\(?(?:\d+|[a-z]|[` + anyNumeral + `]+)\)?)$`),
	}
	numberFirst = regexp.MustCompile(`^[` + separators + `]*(?:class|room)?\(?` + numeral + `(?:\)?班\)?(.*)|\)(.*)|(\(.*)|)$`)
	numberLast  = regexp.MustCompile(`^(.*?[^` + anyNumeral + `(])\(?` + numeral + `\)?班$`)
	classWord   = regexp.MustCompile(`^class|class$|班$|[()]`)
)

// ParseClass reads a label: 三年级2班, 三年级二班, 三(2)班, 3-2 and Grade 3 Class 2 are one class, and 初一 is grade 7.
func ParseClass(label string) Class {
	text := digitsApart.ReplaceAllString(strings.ToLower(input.Narrow(standardised(label))), "$1-$2")
	text = classFirst.ReplaceAllString(ordinal.ReplaceAllString(oneForm.Replace(text), "$1"), "$2$1")
	if parts := cohort.FindStringSubmatch(text); parts != nil {
		class := ParseClass(parts[2])
		class.Rest = parts[1] + class.Rest
		return class
	}
	if numberFirst.MatchString(text) && !startsWithGrade.MatchString(text) {
		return withinGrade(0, "", text)
	}
	for _, form := range gradeForms {
		if parts := form.FindStringSubmatch(text); parts != nil {
			return withinGrade(gradeIn(parts[2], valueOf(parts[3])), parts[1], parts[4])
		}
	}
	class := withinGrade(0, "", text)
	if class == (Class{}) {
		class.Rest = text
	}
	return class
}

// startsWithGrade tells 三(2)班 from 2(东校区), which both begin like a class's number.
var startsWithGrade = regexp.MustCompile(`^(?:class)?` + gradeNumeral + `\((?:` + numeral + `|[a-z])\)`)

// withinGrade parses the class's number and name from text, the part of a label that follows the grade.
func withinGrade(grade int, before, text string) Class {
	class := Class{Grade: grade}
	if parts := numberFirst.FindStringSubmatch(text); parts != nil {
		class.Number, text = valueOf(parts[1]), strings.Join(parts[2:], "")
	} else if parts := numberLast.FindStringSubmatch(text); parts != nil {
		class.Number, text = valueOf(parts[2]), parts[1]
	}
	if grade > 0 && class.Number/100 == grade { // 三年级302班
		class.Number %= 100
	}
	class.Rest = strings.Trim(classWord.ReplaceAllString(before+strings.TrimLeft(text, separators), ""), separators)
	return class
}

// gradeIn converts a year of junior or senior school to a grade, which counts from the first year of primary school.
func gradeIn(stage string, year int) int {
	switch {
	case strings.Contains(stage, "初") && year <= 3:
		return 6 + year
	case strings.Contains(stage, "高") && year <= 3:
		return 9 + year
	default:
		return year
	}
}

func valueOf(numeral string) int {
	value, err := strconv.Atoi(numeral)
	if err == nil {
		return value
	}
	for _, character := range numeral {
		if character == '十' {
			value = max(value, 1) * 10
		} else {
			value += slices.Index([]rune(chineseDigits), character) + 1
		}
	}
	return value
}

// IsGrade reports whether a label names a whole grade, such as 三年级 or 2021级, and no class within it.
func (c Class) IsGrade() bool {
	return c.Number == 0 && (c.Grade > 0 && c.Rest == "" || strings.HasSuffix(c.Rest, "级") || strings.HasSuffix(c.Rest, "届"))
}

// NeedsGrade reports whether every grade might have a class of this label, as with 2班 but not 302.
func (c Class) NeedsGrade() bool {
	return c.Grade == 0 && c.Number < 100 && !strings.ContainsAny(c.Rest, "级届")
}

// Unabridged reads a bare 401 as class 1 of grade 4, and leaves any other class as it is.
func (c Class) Unabridged() Class {
	grade, number := c.Number/100, c.Number%100
	if c.Grade != 0 || c.Rest != "" || grade < 1 || grade > LastGrade || number == 0 {
		return c
	}
	return Class{Grade: grade, Number: number}
}

var yearOfEntry = regexp.MustCompile(`(\d\d)年?级`)

// Guess returns what 302 or 2021级2班 means in most schools, for staff to confirm. The grade is 0 if there is no likely one.
func (c Class) Guess(now time.Time) Class {
	guess := Class{Grade: c.Grade, Number: c.Number}
	if entered := yearOfEntry.FindStringSubmatch(c.Rest); entered != nil {
		schoolYear := now.AddDate(0, -int(time.July), 0).Year() // a school year begins in August
		guess.Grade = cmp.Or(c.Grade, gradeIn(c.Rest, schoolYear%100-valueOf(entered[1])+1))
	} else if c.Grade == 0 && c.Number > 100 {
		guess.Grade, guess.Number = c.Number/100, c.Number%100
	}
	if guess.Grade < 1 || guess.Grade > LastGrade {
		return Class{Number: c.Number}
	}
	return guess
}

var onlyDigits = regexp.MustCompile(`^\d+$`)

// JoinClass joins a grade and a class into one label, since each grade has its own class 1.
func JoinClass(grade, class string) string {
	if grade == "" || class == "" {
		return grade + class
	}
	switch stated, own := ParseClass(grade), ParseClass(class); {
	case own.Grade > 0 && own.Grade == cmp.Or(stated.Grade, stated.Number),
		stated.Rest != "" && strings.HasPrefix(class, strings.TrimSuffix(grade, "年级")):
		return class
	case onlyDigits.MatchString(strings.TrimSuffix(class, "班")) && onlyDigits.MatchString(grade):
		return grade + "-" + class
	case strings.HasSuffix(grade, "级"):
		return grade + class
	default:
		return grade + " " + class
	}
}

// ClassOfSchool adds a school's name to a class's label. It keeps two classes with the same label apart when their schools are merged.
func ClassOfSchool(label, school string) string {
	const brackets, leastOfSchool = 2, 6
	cut := func(text string, length int) []rune { return []rune(text)[:min(len([]rune(text)), length)] }
	kept := cut(label, MaxClass-brackets-leastOfSchool)
	return string(kept) + "（" + string(cut(school, MaxClass-brackets-len(kept))) + "）"
}
