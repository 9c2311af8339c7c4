// Package normalize knows when two ways of writing a school, class, number or name mean the same. It does no I/O.
package normalize

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"daka/services/platform/input"
)

// Tidy takes out the spaces that pad 李　昊 to the width of a longer name,
// and writes the dot of 阿依古丽·买买提, and a rare character such as 䶮, one way.
func Tidy(text string) string {
	if input.IsPlain(text) {
		return text
	}
	runes := []rune(input.Tidy(standardised(text)))
	kept := make([]rune, 0, len(runes))
	joins := func(r rune) bool { return unicode.Is(unicode.Han, r) || strings.ContainsRune("·•・‧∙", r) }
	for i, r := range runes {
		between := i > 0 && i < len(runes)-1 && joins(runes[i-1]) && joins(runes[i+1])
		switch {
		case between && r == ' ':
		case strings.ContainsRune("•・‧∙", r), between && strings.ContainsRune(".．", r):
			kept = append(kept, '·')
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			kept = append(kept, narrow(r))
		default:
			kept = append(kept, r)
		}
	}
	return string(kept)
}

func narrow(r rune) rune {
	if r <= unicode.MaxASCII || input.IsCommonChinese(r) {
		return r
	}
	if folded := width.LookupRune(r).Folded(); folded != 0 {
		return folded
	}
	return r
}

// Folded is equal for two spellings of one school or name.
func Folded(text string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' {
			return -1
		}
		return unicode.ToLower(narrow(standard(r)))
	}, text)
}

// Same reports whether two names differ only in case, width, spaces or the code of a rare character.
func Same(a, b string) bool { return Folded(a) == Folded(b) }
