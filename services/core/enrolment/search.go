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

// WithSchools notes in each word the schools that it names, in pinyin too. It also splits a word such as 青禾三2 into its school and its
// class. A lone word is left as it is, so that a search for Li doesn't list the children of every school with that syllable.
func WithSchools(keys *secret.Keys, words []store.SearchWord, schools []model.School) []store.SearchWord {
	var finder normalize.Finder
	named := func(text string) (ids []int64) {
		for _, school := range schools {
			if finder.Contains(school.Name, text) {
				ids = append(ids, school.ID)
			}
		}
		return ids
	}
	var split []store.SearchWord
	for _, word := range words {
		if school, class := cutClass(word.Text); school != "" && len(named(school)) > 0 {
			split = append(split, SearchWord(keys, school), SearchWord(keys, class))
		} else {
			split = append(split, word)
		}
	}
	for i, word := range split {
		// A lone number or letter is far more likely part of a class or a name.
		if len(split) > 1 && len(word.Text) > 1 {
			split[i].SchoolIDs = named(word.Text)
		}
	}
	return split
}

// cutClass cuts a class that is written in Chinese off the end of a word. The text before it is empty if there is no such class.
func cutClass(word string) (before, class string) {
	for at := range word {
		parsed := normalize.ParseClass(word[at:])
		if parsed.Grade > 0 && parsed.Number > 0 && parsed.Rest == "" && strings.ContainsFunc(word, input.IsCommonChinese) {
			return word[:at], word[at:]
		}
	}
	return "", ""
}

// SchoolMatcher returns a test of whether a school's district and name contain every word of text, in characters, pinyin or initials.
func SchoolMatcher(text string) func(district, name string) bool {
	var finder normalize.Finder
	words := strings.Fields(text)
	return func(district, name string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !finder.Contains(district+name, word) })
	}
}

// SchoolsMatching returns the schools that SchoolMatcher accepts. A school with exactly that name comes first.
func SchoolsMatching(schools []model.School, text string) []model.School {
	matches := SchoolMatcher(text)
	var exact, others []model.School
	for _, school := range schools {
		switch {
		case normalize.Same(school.Name, text):
			exact = append(exact, school)
		case matches(school.District, school.Name):
			others = append(others, school)
		}
	}
	return append(exact, others...)
}
