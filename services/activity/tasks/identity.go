package tasks

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"daka/services/domain/model"
)

func optionsOf(question model.Question) string { return strings.Join(question.Options, "\n") }

// assignIDs gives each question without an ID a unique one, derived from its wording.
func assignIDs(questions []model.Question) {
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

// candidate is an old or new question that hasn't been matched yet.
type candidate struct {
	*model.Question
	prompt []rune
}

// matchRules recognise a new question as a correction of a stored one, the most certain rule first. Each rule compares only questions with
// the same group key.
var matchRules = []struct {
	group    func(model.Question) string
	corrects func(was, now candidate) bool
}{
	{group: wordingOf, corrects: func(_, _ candidate) bool { return true }},
	{
		group:    func(question model.Question) string { return question.Prompt },
		corrects: func(was, now candidate) bool { return lettersStillApply(*was.Question, *now.Question) },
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

// inheritIDs gives each new question the ID of the stored question that it corrects, or else a new ID.
// corrected reports that a stored question got another answer key or was removed, and added that some question is new.
func inheritIDs(stored, questions []model.Question) (corrected, added bool) {
	for i := range questions {
		questions[i].ID = ""
	}
	unmatchedOld, unmatchedNew := candidatesOf(stored), candidatesOf(questions)
	taken := map[string]bool{}
	for _, rule := range matchRules {
		groups := map[string][]candidate{}
		for _, was := range unmatchedOld {
			key := rule.group(*was.Question)
			groups[key] = append(groups[key], was)
		}
		for _, now := range unmatchedNew {
			key := rule.group(*now.Question)
			at := slices.IndexFunc(groups[key], func(was candidate) bool { return rule.corrects(was, now) })
			if at < 0 {
				continue
			}
			was := groups[key][at]
			corrected = corrected || was.Right != now.Right || was.Struck != now.Struck
			now.ID = was.ID
			taken[was.ID] = true
			groups[key] = slices.Delete(groups[key], at, at+1)
		}
		unmatchedOld = slices.DeleteFunc(unmatchedOld, func(was candidate) bool { return taken[was.ID] })
		unmatchedNew = slices.DeleteFunc(unmatchedNew, func(now candidate) bool { return now.ID != "" })
	}
	assignIDs(questions)
	return corrected || len(unmatchedOld) > 0, len(unmatchedNew) > 0
}

// reworded reports whether two prompts differ only in one stretch of at most a third of their length.
// Equal options aren't enough for a match, since all true-or-false questions have the same options.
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
