// Package choices separates a question's options from the letters and separators that editors type around them.
package choices

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"daka/services/platform/input"
)

var (
	// marker matches a letter with its punctuation: A. A、 A) or (A).
	marker = regexp.MustCompile(`[(（\[【]\s*([A-Za-zＡ-Ｚａ-ｚ])\s*[)）\]】][.．、]?|([A-Za-zＡ-Ｚａ-ｚ])[ \x{3000}]?([.．、:：)）。])`)
	// looseMarker matches a capital that only a space, a comma or a Chinese character follows.
	looseMarker  = regexp.MustCompile(`(?:^|[\s;；|])([A-ZＡ-Ｚ])(?:[ ,，]|\p{Han})`)
	abbreviation = regexp.MustCompile(`^[A-Z]\.[A-Z]\.`)
	letterList   = regexp.MustCompile(`^[A-H](、[A-H])+$`)
	numbered     = regexp.MustCompile(`^[(（]?(\d)[.．、)）]\s*(\D.*)$`)
	// term matches what makes one word with the letter before it, as in A型血 and B超.
	term = regexp.MustCompile(`^ ?([型类類级級区區座组組点项股超栋楼号班队款档面端角边线罩层站族调盘柱字]|语言|大调|小调|选项)`)
)

// separators are tried in this order on a cell whose options have no letters.
var separators = []string{"\n", "$;$", "||", "|", "｜", "###", "##", "；", ";", "#"}

type mark struct {
	start, end int
	index      int  // 0 for A
	style      rune // its punctuation
	apart      bool // a space or a separator comes before it
}

func indexOf(letter string) int {
	r, _ := utf8.DecodeRuneInString(width.Fold.String(letter))
	return int(unicode.ToUpper(r) - 'A')
}

func marksIn(text string) (marks []mark) {
	for _, at := range marker.FindAllStringSubmatchIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		m := mark{start: at[0], end: at[1], style: '(', apart: at[0] == 0 || unicode.IsSpace(before) || strings.ContainsRune(";；|｜", before)}
		if at[2] >= 0 {
			m.index = indexOf(text[at[2]:at[3]])
		} else {
			if unicode.Is(unicode.Latin, before) || abbreviation.MatchString(text[at[0]:]) {
				continue
			}
			m.index = indexOf(text[at[4]:at[5]])
			m.style, _ = utf8.DecodeRuneInString(width.Fold.String(text[at[6]:at[7]]))
		}
		marks = append(marks, m)
	}
	return marks
}

// Label returns the index of the letter that begins a text such as "B、蝙蝠", and the rest. Without such a letter, the index is -1.
func Label(text string) (index int, rest string) {
	if first, _ := utf8.DecodeRuneInString(text); text == "" || input.IsCommonChinese(first) || unicode.IsDigit(first) {
		return -1, text
	}
	head := text[:min(len(text), len("（Ａ）．"))]
	if marks := marksIn(head); len(marks) > 0 && marks[0].start == 0 {
		return marks[0].index, strings.TrimSpace(text[marks[0].end:])
	}
	return -1, text
}

// Unlabel takes the options' own letters off. It reports false if they are lettered in another order than they stand, since an answer's
// letter could then mean either.
func Unlabel(options []string) (bare []string, inOrder bool) {
	if every(options, letterList.MatchString) && !slices.Contains(options, "A、A") { // each names several things, such as points
		return options, true
	}
	bare = slices.Clone(options)
	var own, foreign int
	loose := map[int]string{}
	for i, option := range options {
		first, size := utf8.DecodeRuneInString(option)
		switch index, rest := Label(option); {
		case index == i && rest != "":
			bare[i] = rest
			own++
		case index >= 0 && index <= len(options) && rest != "" && !unicode.Is(unicode.Latin, []rune(rest)[0]):
			foreign++
		case unicode.IsUpper(first) && indexOf(option) == i && len(option) > size && !unicode.Is(unicode.Latin, []rune(option[size:])[0]):
			loose[i] = option[size:]
		}
	}
	if foreign > 0 && own+foreign == len(options) {
		return options, false
	}
	// One lettered option, such as "A. Lincoln", is no lettering.
	if own < 2 && (own+len(loose) < len(options) || own == 0 && areTerms(loose)) {
		return unnumber(options), true
	}
	for i, rest := range loose {
		if own == 0 || !term.MatchString(rest) || rest[0] == ' ' {
			bare[i] = strings.TrimLeft(rest, " ,，")
		}
	}
	return bare, true
}

// areTerms reports whether the letters before these rests belong to the options, as in A类火灾 and B类火灾, or A1 and B2.
func areTerms(rests map[int]string) bool {
	terms, seen := 0, map[string]bool{}
	for _, rest := range rests {
		first, _ := utf8.DecodeRuneInString(rest)
		if seen[rest] {
			return true
		}
		seen[rest] = true
		if term.MatchString(rest) || !unicode.Is(unicode.Han, first) && !strings.ContainsRune(" ,，《“", first) {
			terms++
		}
	}
	return 2*terms >= len(rests)
}

func unnumber(options []string) []string {
	bare := make([]string, len(options))
	for i, option := range options {
		parts := numbered.FindStringSubmatch(option)
		if parts == nil || parts[1] != strconv.Itoa(i+1) {
			return options
		}
		bare[i] = parts[2]
	}
	return bare
}

func every(texts []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !holds(text) })
}

// Split reads a cell that holds all options. It returns none if it isn't clear where each begins.
func Split(cell string) []string {
	if index, _ := Label(cell); index == 0 {
		marks := marksIn(cell)
		if options, certain := cut(cell, marks); len(options) > 1 || !certain {
			return options
		}
	}
	for _, separator := range separators {
		if parts := strings.Split(strings.TrimSuffix(cell, separator), separator); len(parts) > 1 {
			return tidied(slices.DeleteFunc(parts, func(part string) bool { return separator == "\n" && part == "" }))
		}
	}
	return cutLoose(cell)
}

func tidied(parts []string) []string {
	for i, part := range parts {
		parts[i] = input.Tidy(part)
	}
	bare, inOrder := Unlabel(parts)
	if !inOrder {
		return nil
	}
	return bare
}

// cutLoose splits "A 月球 B 地球".
func cutLoose(cell string) []string {
	var parts []string
	found := looseMarker.FindAllStringSubmatchIndex(cell, -1)
	for i, at := range found {
		if indexOf(cell[at[2]:at[3]]) != i || found[0][2] != 0 || len(found) < 2 {
			return nil
		}
		end := len(cell)
		if i+1 < len(found) {
			end = found[i+1][0]
		}
		parts = append(parts, cell[at[2]:end])
	}
	return tidied(parts)
}

// cut returns the options of a text whose first mark is A. It isn't certain if a letter is skipped or repeated.
func cut(text string, marks []mark) (options []string, certain bool) {
	chain := []int{0}
	for {
		from := chain[len(chain)-1] + 1
		isNext := func(m mark) bool {
			return m.index == len(chain) && strings.TrimSpace(text[marks[from-1].end:m.start]) != ""
		}
		next := slices.IndexFunc(marks[from:], func(m mark) bool { return m.apart && isNext(m) })
		if next < 0 {
			next = slices.IndexFunc(marks[from:], func(m mark) bool { return m.style == marks[0].style && isNext(m) })
			// After options that stand apart, the E of "D、维生素E、K" may or may not begin another.
			if next >= 0 && len(chain) > 1 && marks[from-1].apart && marks[0].style == '、' {
				return nil, false
			}
		}
		if next < 0 {
			break
		}
		chain = append(chain, from+next)
	}
	for i, at := range chain {
		end, until := len(text), len(marks)
		if i+1 < len(chain) {
			until = chain[i+1]
			end = marks[until].start
		}
		for _, m := range marks[at+1 : until] {
			if m.apart && m.index >= i && m.index <= i+2 && m.style == marks[0].style && strings.TrimSpace(text[marks[at].end:m.start]) != "" {
				return nil, false
			}
		}
		option := input.Tidy(text[marks[at].end:end])
		for _, lost := range looseMarker.FindAllStringSubmatch(option, -1) { // a last letter without its punctuation
			if indexOf(lost[1]) == len(chain) && i == len(chain)-1 {
				return nil, false
			}
		}
		options = append(options, strings.TrimRight(option, " ;；|｜,，"))
	}
	return options, true
}

// After splits a text that holds a question and then its lettered options. If it has none, the text is returned whole.
func After(text string) (prompt string, options []string) {
	const mostMarks = 64 // bounds the work on a cell that is nothing but letters
	prompt = text
	marks := marksIn(text)
	if len(marks) > mostMarks {
		return text, nil
	}
	for i, m := range marks {
		if m.index != 0 || m.start == 0 {
			continue
		}
		// The last A is the options' own: one before it belongs to the question, or is its answer in brackets.
		if found, _ := cut(text, marks[i:]); len(found) > 1 && len(found) >= len(options) {
			prompt, options = strings.TrimSpace(text[:m.start]), found
		}
	}
	return prompt, options
}
