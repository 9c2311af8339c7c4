package normalize

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"daka/services/platform/input"
)

var numerals = regexp.MustCompile(`\d+|[` + chineseDigits + `十]+`)

func chineseNumeral(value int) string {
	return strings.Fields("零 一 二 三 四 五 六 七 八 九 十 十一 十二")[min(value, LastGrade)]
}

// GradeLabel names a grade in the language of another label.
func GradeLabel(grade int, like string) string {
	if strings.ContainsFunc(like, input.IsCommonChinese) {
		return chineseNumeral(grade) + "年级"
	}
	return "Grade " + strconv.Itoa(grade)
}

var ordinalEnding = regexp.MustCompile(`(?i)^(\d+)(?:st|nd|rd|th)\b`)

// NextYear returns the label that a class of a known grade has a year later, in the same spelling if possible.
// A label that doesn't state the grade, such as 2021级2班 or Oak, is unchanged.
func NextYear(label string, grade int) string {
	read := ParseClass(label)
	wanted := Class{Grade: grade + 1, Number: read.Number, Rest: read.Rest}
	const lastPrimary, yearsOfStage = 6, 3
	hundreds := read.Number / 100
	ofStage := grade > lastPrimary && hundreds == (grade-1)%yearsOfStage+1 // a junior school's 101 is in grade 7
	switch {
	case read.Grade == 0 && (hundreds == grade || ofStage) && numerals.MatchString(label): // 302
		wanted = Class{Grade: 0, Number: read.Number + 100, Rest: read.Rest}
	case read.Grade == 0:
		return label
	}
	for _, at := range numerals.FindAllStringIndex(label, -1) {
		for _, next := range numeralsAfter(label[at[0]:at[1]]) {
			if candidate := label[:at[0]] + next + label[at[1]:]; ParseClass(candidate) == wanted {
				ending := cmp.Or(map[int]string{2: "nd", 3: "rd"}[wanted.Grade], "th")
				return ordinalEnding.ReplaceAllString(candidate, "${1}"+ending)
			}
		}
	}
	return plainLabel(wanted)
}

// numeralsAfter lists what a numeral may become a year later: 3 may become 4, 302 may become 402, and 三二 may become 四二.
func numeralsAfter(numeral string) []string {
	if value, err := strconv.Atoi(numeral); err == nil {
		return []string{fmt.Sprintf("%0*d", len(numeral), value+1), fmt.Sprintf("%0*d", len(numeral), value+100)}
	}
	first, rest := []rune(numeral)[0], []rune(numeral)[1:]
	return []string{chineseNumeral(valueOf(numeral) + 1), chineseNumeral(valueOf(string(first))+1) + string(rest)}
}

func plainLabel(class Class) string {
	const lastJunior = 9
	label := chineseNumeral(class.Grade) + "年级"
	if class.Grade > lastJunior {
		label = "高" + chineseNumeral(class.Grade-lastJunior)
	}
	if class.Number == 0 {
		return label + class.Rest
	}
	return fmt.Sprint(label, "(", class.Number, ")班", class.Rest)
}
