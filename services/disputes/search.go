package disputes

import (
	"context"
	"strings"

	"daka/services/access"
	"daka/services/input"
	"daka/services/rosters"
	"daka/services/secret"
	"daka/services/store"
)

const (
	maxSearch = 200 // characters
	maxWords  = 8
)

// Search finds the students in the actor's scope by name, number, class or school. Each word narrows.
func (s *Service) Search(
	ctx context.Context, actor access.Actor, campaignID int64, text string, page int,
) (store.Paged[store.Student], error) {
	scope, err := actor.Require(access.Teacher, campaignID)
	if err != nil {
		return store.Paged[store.Student]{}, err
	}
	var check input.Checker
	words := searchWords(&check, s.Keys, text)
	if err := check.Problems.Err(); err != nil {
		return store.Paged[store.Student]{}, err
	}
	return s.DB.SearchStudents(ctx, scope, words, page)
}

// searchWords reads the field "q", and spells its words as an import would.
func searchWords(check *input.Checker, keys *secret.Keys, text string) []store.SearchWord {
	text = check.Optional("q", text, maxSearch)
	if whole := searchWord(keys, text); whole.NumberHash != "" { // a national ID may be typed in groups
		return []store.SearchWord{whole}
	}
	var words []store.SearchWord
	for word := range strings.FieldsSeq(text) {
		words = append(words, searchWord(keys, word))
	}
	if len(words) > maxWords {
		check.Fail("q", "search_too_many_words", "Max", maxWords)
	}
	return words
}

func searchWord(keys *secret.Keys, text string) store.SearchWord {
	var unheeded input.Checker // a word too long for one column may still match another
	number, hash := rosters.TypedNumber(&unheeded, keys, text)
	return store.SearchWord{Text: rosters.TypedName(&unheeded, text), Number: number, NumberHash: hash}
}
