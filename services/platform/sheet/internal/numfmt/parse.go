package numfmt

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// longestCode is Excel's limit. It also bounds the work for each value.
const longestCode = 255

// section is one of a code's parts between semicolons.
type section struct {
	tokens    []token
	kinds     uint32 // a bit for each kind among the tokens
	condition condition
	unsigned  bool // it is for negative numbers only, and marks them in its own way
	grouped   bool
	shift     int // the power of ten by which percent signs and trailing commas scale a number
}

func (s *section) has(k kind) bool { return s.kinds&(1<<k) != 0 }

func (s *section) isClock() bool { return s.has(hour) || s.has(second) || s.has(elapsed) }

// condition holds for all numbers if it has no operator.
type condition struct {
	operator string
	operand  float64
}

func (c condition) holds(value float64) bool {
	switch {
	case c.operator == "":
		return true
	case value < c.operand:
		return strings.Contains(c.operator, "<")
	case value > c.operand:
		return strings.Contains(c.operator, ">")
	default:
		return strings.Contains(c.operator, "=")
	}
}

// Parse reads a format code, or one of the names that stand for a code. What Excel wouldn't take is General.
func Parse(code string) Format {
	if named, ok := namedCodes[strings.ToLower(code)]; ok {
		code = named
	}
	if code == "" || utf8.RuneCountInString(code) > longestCode {
		return Format{}
	}
	const mostSections = 4
	format := Format{numbers: sectionsOf(code)}
	if last := len(format.numbers) - 1; last >= mostSections-1 || format.numbers[last].has(typedText) {
		if text := &format.numbers[last]; !slices.Equal(text.tokens, []token{{kind: typedText, text: "@"}}) {
			format.text = text
		}
		format.numbers = format.numbers[:last]
	}
	divideBySign(format.numbers)
	return format
}

func sectionsOf(code string) []section {
	sections := []section{{}}
	for code != "" {
		var t token
		t, code = nextToken(code)
		switch s := &sections[len(sections)-1]; t.kind {
		case sectionEnd:
			sections = append(sections, section{})
		case comparison:
			operand := strings.TrimLeft(t.text, "<=>")
			s.condition.operator = strings.TrimSuffix(t.text, operand)
			s.condition.operand, _ = strconv.ParseFloat(strings.TrimSpace(operand), 64)
		case unseen:
		default:
			s.tokens = append(s.tokens, t)
		}
	}
	for i := range sections {
		sections[i].findMinutes()
		sections[i].findScale()
		for _, t := range sections[i].tokens {
			sections[i].kinds |= 1 << t.kind
		}
	}
	return sections
}

// divideBySign gives the usual conditions to sections that state none: positive, negative and zero.
func divideBySign(sections []section) {
	usual := map[int][]string{2: {">=", "<"}, 3: {">", "<"}}[len(sections)]
	if len(sections) == 2 && sections[0].condition.operator != "" {
		usual = nil // the second takes all the rest
	}
	for i := range sections {
		c := &sections[i].condition
		if c.operator == "" && i < len(usual) {
			c.operator = usual[i]
		}
		sections[i].unsigned = c.operator == "<" && c.operand <= 0
	}
}

// findMinutes takes an m for minutes if it follows hours or comes before seconds.
func (s *section) findMinutes() {
	var parts []*token
	for i, t := range s.tokens {
		if t.kind == date || t.kind == hour || t.kind == second || t.kind == elapsed {
			parts = append(parts, &s.tokens[i])
		}
	}
	for i, part := range parts {
		afterHours, beforeSeconds := i > 0 && parts[i-1].text[0] == 'h', i+1 < len(parts) && parts[i+1].text[0] == 's'
		if part.kind == date && (part.text == "m" || part.text == "mm") && (afterHours || beforeSeconds) {
			part.kind = minute
		}
	}
}

// findScale reads percent signs and commas. A comma between digits groups them, and one after them divides.
func (s *section) findScale() {
	for i, t := range s.tokens {
		switch {
		case t.kind == percent:
			s.shift += 2
		case t.kind != comma:
		case i == 0 || s.tokens[i-1].kind != digit && s.tokens[i-1].kind != comma:
			s.tokens[i].kind = literal
		case i+1 < len(s.tokens) && s.tokens[i+1].kind == digit:
			s.grouped = true
		default:
			s.shift -= 3
		}
	}
}
