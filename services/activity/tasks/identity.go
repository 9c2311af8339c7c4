package tasks

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"daka/services/domain/model"
)

// wordingOf is the same for questions with the same prompt and options, neither of which can hold a line break.
func wordingOf(question model.Question) string { return question.Prompt + "\n" + optionsOf(question) }

func optionsOf(question model.Question) string { return strings.Join(question.Options, "\n") }

// identify gives the questions that have no id one that their wording yields, and that no other has.
func identify(questions []model.Question) {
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
func lettersHold(was, now []string) bool {
	kept := 0
	for i, option := range was {
		switch at := slices.Index(now, option); {
		case at == i:
			kept++
		case at >= 0:
			return false
		}
	}
	return kept > 0 && len(was) == len(now)
}

// candidate is a question that has yet to find its counterpart.
type candidate struct {
	*model.Question
	prompt []rune
}

// likenesses are the ways in which a new question may correct a stored one, the surest first.
// Only questions of the same group are compared.
var likenesses = []struct {
	group    func(model.Question) string
	corrects func(was, now candidate) bool
}{
	{group: wordingOf, corrects: func(_, _ candidate) bool { return true }},
	{
		group:    func(question model.Question) string { return question.Prompt },
		corrects: func(was, now candidate) bool { return lettersHold(was.Options, now.Options) },
	},
	{group: optionsOf, corrects: func(was, now candidate) bool { return reworded(was.prompt, now.prompt) }},
}

func candidatesOf(questions []model.Question) []candidate {
	candidates := make([]candidate, len(questions))
	for i := range questions {
		candidates[i] = candidate{Question: &questions[i], prompt: []rune(questions[i].Prompt)}
	}
	return candidates
}

// inherit gives new questions the ids of the stored ones that they correct, and the others ids of their own. It reports
// whether an answer to a stored one could now be marked otherwise, or not at all, and whether any question is new.
func inherit(stored, questions []model.Question) (corrected, added bool) {
	for i := range questions {
		questions[i].ID = ""
	}
	left, open, taken := candidatesOf(stored), candidatesOf(questions), map[string]bool{}
	for _, likeness := range likenesses {
		groups := map[string][]candidate{}
		for _, was := range left {
			key := likeness.group(*was.Question)
			groups[key] = append(groups[key], was)
		}
		for _, now := range open {
			key := likeness.group(*now.Question)
			at := slices.IndexFunc(groups[key], func(was candidate) bool { return likeness.corrects(was, now) })
			if at < 0 {
				continue
			}
			was := groups[key][at]
			corrected = corrected || was.Right != now.Right || was.Struck != now.Struck
			now.ID, taken[was.ID], groups[key] = was.ID, true, slices.Delete(groups[key], at, at+1)
		}
		left = slices.DeleteFunc(left, func(was candidate) bool { return taken[was.ID] })
		open = slices.DeleteFunc(open, func(now candidate) bool { return now.ID != "" })
	}
	identify(questions)
	return corrected || len(left) > 0, len(open) > 0
}

// reworded reports whether two prompts differ in one stretch of at most a third of their length.
// Their options alone can't tell: every true-or-false question has the same.
func reworded(a, b []rune) bool {
	length := max(len(a), len(b))
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return 3*max(len(a), len(b)) <= length
}
