package enrolment

import (
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const (
	maxSearch = 200 // characters
	maxWords  = 8
)

// SearchWords splits the search field "q" into words, and normalises each as an import would.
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

// SearchWord normalises a text that is searched for as one word.
func SearchWord(keys *secret.Keys, text string) store.SearchWord {
	var ignored input.Checker // a word too long for one column may still match another
	number, hash := normalize.TypedNumber(&ignored, keys, text)
	return store.SearchWord{Text: normalize.TypedName(&ignored, text), Number: number, NumberHash: hash}
}

// SchoolsMatching keeps the schools whose district and name contain text, ignoring differences of spelling.
func SchoolsMatching(schools []model.School, text string) []model.School {
	wanted := normalize.Folded(text)
	return slices.DeleteFunc(schools, func(school model.School) bool {
		return !strings.Contains(normalize.Folded(school.District+" "+school.Name), wanted)
	})
}
