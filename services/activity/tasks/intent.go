package tasks

import (
	"slices"
	"strings"

	"daka/services/domain/model"
	"daka/services/platform/input"
)

// Intent is what an editor says an edit of an asked question is. It is empty if they haven't said.
type Intent string

// The intents. Earlier answers stay with a corrected question, and are marked again. A new question has no answers yet.
const (
	Correction  Intent = "correction"
	NewQuestion Intent = "new"
)

// intentField is the form's field that holds an Intent.
const intentField = "task_change"

func parseIntent(check *input.Checker, field, text string) Intent {
	if text == "" {
		return ""
	}
	return input.OneOf(check, field, text, Correction, NewQuestion)
}

// keepsIdentity reports whether an edit of a question that was asked leaves it the same question. It reports a problem under field if
// the editor has yet to say so, or calls a correction what can't be one.
//
// A strike always keeps the identity, so that it reaches everyone. If it also moves options, now gets back those that children chose from.
func keepsIdentity(check *input.Checker, field string, intent Intent, was model.Question, now *model.Question) bool {
	switch {
	case now.Struck && (!was.Struck || intent != NewQuestion):
		if !lettersStillApply(was, *now) {
			now.Options, now.Right, now.Fixed, now.Truth = was.Options, was.Right, was.Fixed, was.Truth
		}
	case intent == NewQuestion:
		return false
	case wordingOf(was) == wordingOf(*now):
	case intent == "":
		check.Fail(field, "task_change_unsaid")
	case !lettersStillApply(was, *now):
		check.Fail(field, "task_change_moved")
	}
	return true
}

// wordingOf joins a question's prompt and options into a map key. Line breaks don't count, since earlier releases stored them as spaces.
func wordingOf(question model.Question) string {
	return strings.ReplaceAll(question.Prompt, "\n", " ") + "\n" + strings.Join(question.Options, "\n")
}

// lettersStillApply reports whether letters chosen among the old options can mean the same among the new: none was removed or moved.
func lettersStillApply(was, now model.Question) bool {
	for i, option := range was.Options {
		if at := slices.Index(now.Options, option); at >= 0 && at != i {
			return false
		}
	}
	return len(was.Options) <= len(now.Options)
}
