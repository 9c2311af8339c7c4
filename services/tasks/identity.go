package tasks

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"daka/services/store"
)

func sameWording(a, b store.Question) bool {
	return a.Prompt == b.Prompt && slices.Equal(a.Options, b.Options)
}

// identify gives the questions that have no id one that their wording yields, and that no other has.
func identify(questions []store.Question) {
	taken := map[string]bool{"": true}
	for _, question := range questions {
		taken[question.ID] = true
	}
	for i := range questions {
		if question := &questions[i]; question.ID == "" {
			sum := sha256.Sum256(fmt.Appendf(nil, "%q%q", question.Prompt, question.Options))
			for taken[hex.EncodeToString(sum[:3])] {
				sum = sha256.Sum256(sum[:])
			}
			question.ID = hex.EncodeToString(sum[:3])
			taken[question.ID] = true
		}
	}
}

// lettersHold reports whether the letters that students chose of one question still mean the same in another:
// it has the same options in the same places, but for the wording of fewer than all of them.
func lettersHold(was, now store.Question) bool {
	kept := 0
	for i, option := range was.Options {
		switch at := slices.Index(now.Options, option); {
		case at == i:
			kept++
		case at >= 0:
			return false
		}
	}
	return kept > 0 && len(was.Options) == len(now.Options)
}

// inherit gives new questions the ids of the stored ones that they correct, and the others ids of their own.
// It reports whether an answer to a stored one could now be marked otherwise, or not at all.
func inherit(stored, questions []store.Question) (corrected bool) {
	left := slices.Clone(stored)
	for i := range questions {
		questions[i].ID = ""
	}
	for _, corrects := range []func(was, now store.Question) bool{
		sameWording,
		func(was, now store.Question) bool { return was.Prompt == now.Prompt && lettersHold(was, now) },
		func(was, now store.Question) bool {
			return slices.Equal(was.Options, now.Options) && reworded(was.Prompt, now.Prompt)
		},
	} {
		for i, question := range questions {
			at := slices.IndexFunc(left, func(was store.Question) bool { return question.ID == "" && corrects(was, question) })
			if at >= 0 {
				corrected = corrected || left[at].Right != question.Right || left[at].Struck != question.Struck
				questions[i].ID = left[at].ID
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	identify(questions)
	return corrected || len(left) > 0
}

// reworded reports whether two prompts differ in one stretch of at most a third of their length.
// Their options alone can't tell: every true-or-false question has the same.
func reworded(was, now string) bool {
	a, b := []rune(was), []rune(now)
	length := max(len(a), len(b))
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return 3*max(len(a), len(b)) <= length
}
