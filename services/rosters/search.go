package rosters

import (
	"slices"
	"strings"

	"daka/services/input"
	"daka/services/secret"
	"daka/services/spelling"
	"daka/services/store"
)

const (
	maxSearch = 200 // characters
	maxWords  = 8
)

// SearchWords reads the field "q", and spells its words as an import would.
func SearchWords(check *input.Checker, keys *secret.Keys, text string) []store.SearchWord {
	text = check.Optional("q", text, maxSearch)
	if whole := SearchWord(keys, text); whole.NumberHash != "" { // a national ID may be typed in groups
		return []store.SearchWord{whole}
	}
	var words []store.SearchWord
	for word := range strings.FieldsSeq(text) {
		words = append(words, SearchWord(keys, word))
	}
	if len(words) > maxWords {
		check.Fail("q", "search_too_many_words", "Max", maxWords)
	}
	return words
}

// SearchWord is SearchWords for a text that is looked for whole.
func SearchWord(keys *secret.Keys, text string) store.SearchWord {
	var unheeded input.Checker // a word too long for one column may still match another
	number, hash := spelling.TypedNumber(&unheeded, keys, text)
	return store.SearchWord{Text: spelling.TypedName(&unheeded, text), Number: number, NumberHash: hash}
}

// SchoolsMatching keeps the schools whose district and name hold a text, however it is spelt.
func SchoolsMatching(schools []store.School, text string) []store.School {
	wanted := spelling.Folded(text)
	return slices.DeleteFunc(schools, func(school store.School) bool {
		return !strings.Contains(spelling.Folded(school.District+" "+school.Name), wanted)
	})
}
