// Package input turns what people type into values, and gathers what is wrong with it. Start with Checker.
package input

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"daka/services/platform/civil"
	"daka/services/platform/problem"
)

// Tidy trims text, folds each run of white space to one space, and drops invisible characters.
func Tidy(text string) string {
	if IsPlain(text) {
		return text
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) && (r != zeroWidthJoiner || !hasSymbols(text)) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, colourCode.ReplaceAllString(text, ""))
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}

// colourCode matches the escape sequences in text that was copied from a terminal.
var colourCode = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*\a?|[ -/]+[0-~]|\\)`)

// zeroWidthJoiner is dropped from a pasted name, but kept in text with symbols, where it joins the parts of an emoji.
const zeroWidthJoiner = '\u200d'

func hasSymbols(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.So, r) })
}

// Narrow tidies text and turns full-width letters, digits and punctuation into ASCII.
func Narrow(text string) string {
	if IsPlain(text) {
		return text
	}
	return Tidy(width.Fold.String(text))
}

// IsPlain reports whether text is only ASCII letters, digits and common Chinese characters.
// Nearly every cell of a roster is, and so needs no tidying.
func IsPlain(text string) bool {
	for _, r := range text {
		if !IsCommonChinese(r) && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)) {
			return false
		}
	}
	return true
}

// IsCommonChinese reports whether r is in Unicode's main block of Chinese characters, which have no other width or form.
func IsCommonChinese(r rune) bool { return '\u4e00' <= r && r <= '\u9fff' }

// Checker reads the fields of one form, and remembers each problem beside its field.
type Checker struct {
	Problems problem.List
}

// Fail records a problem with a field.
func (c *Checker) Fail(field, key string, args ...any) {
	c.Problems.Add(problem.InField(field, key, args...))
}

// Optional reads one line of text of at most limit characters.
func (c *Checker) Optional(field, text string, limit int) string {
	text = Tidy(text)
	if utf8.RuneCountInString(text) > limit {
		c.Fail(field, "too_long", "Max", limit)
	}
	return text
}

// Required is Optional for text that may not be empty.
func (c *Checker) Required(field, text string, limit int) string {
	text = c.Optional(field, text, limit)
	if text == "" {
		c.Fail(field, "required")
	}
	return text
}

// Number reads a whole number from least to most.
func (c *Checker) Number(field, text string, least, most int) int {
	number, err := strconv.Atoi(Narrow(text))
	if err != nil || number < least || number > most {
		c.Fail(field, "number_range", "Min", least, "Max", most)
	}
	return number
}

// Day reads a date of this century, such as 2026-12-01.
func (c *Checker) Day(field, text string) civil.Day {
	day, ok := civil.ParseDay(Narrow(text))
	if !ok || day.Date().Year()/100 != 20 {
		c.Fail(field, "bad_date", "Value", Excerpt(text))
	}
	return day
}

// OneOf reads one of a fixed set of choices.
func OneOf[T ~string](c *Checker, field, text string, choices ...T) T {
	names := make([]string, len(choices))
	for i, choice := range choices {
		if string(choice) == text {
			return choice
		}
		names[i] = string(choice)
	}
	c.Fail(field, "bad_choice", "Choices", strings.Join(names, ", "))
	return choices[0]
}

// Excerpt shortens a bad value so that a message can quote it.
func Excerpt(text string) string {
	const limit = 40
	runes := []rune(Tidy(text))
	if len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return string(runes)
}

// Paragraphs is Optional for text whose lines are paragraphs.
func (c *Checker) Paragraphs(field, text string, limit int) string {
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = Tidy(line); line != "" {
			lines = append(lines, line)
		}
	}
	if text = strings.Join(lines, "\n"); utf8.RuneCountInString(text) > limit {
		c.Fail(field, "too_long", "Max", limit)
	}
	return text
}
