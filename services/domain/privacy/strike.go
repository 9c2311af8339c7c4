package privacy

import (
	"slices"
	"strings"
	"unicode"
)

// Strike replaces each mention of a deleted child's names in a text with ***, whatever its case. It spares one that is only part of a
// longer Latin word, or of one of the other students' longer names.
func Strike(text string, names, others []string) string {
	letters := []rune(text)
	var spared []mention
	for _, other := range others {
		spared = append(spared, mentions(letters, other)...)
	}
	struck := make([]bool, len(letters))
	for _, name := range names {
		for _, found := range mentions(letters, name) {
			if slices.ContainsFunc(spared, found.isPartOf) {
				continue
			}
			for i := found.start; i < found.end; i++ {
				struck[i] = true
			}
		}
	}
	var out strings.Builder
	for i, letter := range letters {
		if !struck[i] {
			out.WriteRune(letter)
		} else if i == 0 || !struck[i-1] {
			out.WriteString("***")
		}
	}
	return out.String()
}

// mention is where a name stands in a text.
type mention struct{ start, end int }

func (m mention) isPartOf(longer mention) bool {
	return m != longer && longer.start <= m.start && m.end <= longer.end
}

func mentions(letters []rune, name string) (found []mention) {
	// A capital after a small letter starts a new word, as in "AnnLee".
	splitsWord := func(at int) bool {
		return 0 < at && at < len(letters) && unicode.Is(unicode.Latin, letters[at-1]) && unicode.Is(unicode.Latin, letters[at]) &&
			(unicode.IsUpper(letters[at-1]) || unicode.IsLower(letters[at]))
	}
	length := len([]rune(name))
	for start, end := 0, length; end <= len(letters); start, end = start+1, end+1 {
		if strings.EqualFold(string(letters[start:end]), name) && !splitsWord(start) && !splitsWord(end) {
			found = append(found, mention{start: start, end: end})
		}
	}
	return found
}
