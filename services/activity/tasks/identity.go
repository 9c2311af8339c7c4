package tasks

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"

	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// idPrefix starts an ID in a file, so that a spreadsheet doesn't take one such as 12e345 for a number.
const idPrefix = "id-"

// assignIDs gives each question without an ID a unique one, derived from its wording. Stored answers depend on this derivation.
func assignIDs(questions []model.Question) { assignIDsBeside(nil, questions) }

// assignIDsBeside is assignIDs for questions that replace others, whose IDs they must not get by chance.
func assignIDsBeside(others, questions []model.Question) {
	taken := map[string]bool{"": true}
	for _, list := range [][]model.Question{others, questions} {
		for _, question := range list {
			taken[question.ID] = true
		}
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

// predecessors returns the stored question, if any, that each new one is an edit of: the one with identical wording, or else the one
// whose ID it carries.
func predecessors(stored, questions []model.Question) []*model.Question {
	found, taken := make([]*model.Question, len(questions)), make([]bool, len(stored))
	for _, keyOf := range []func(model.Question) string{
		func(question model.Question) string { return question.ID + "\n" + wordingOf(question) },
		wordingOf,
		func(question model.Question) string { return question.ID },
	} {
		free := map[string][]int{}
		for at, was := range stored {
			if key := keyOf(was); !taken[at] {
				free[key] = append(free[key], at)
			}
		}
		for i, now := range questions {
			if key := keyOf(now); found[i] == nil && len(free[key]) > 0 {
				at := free[key][0]
				found[i], taken[at], free[key] = &stored[at], true, free[key][1:]
			}
		}
	}
	return found
}

// statement is what a form says about the edit of one question.
type statement struct {
	field  string
	intent Intent
}

// identifier decides which of one day's new questions are stored ones, and so have their answers.
type identifier struct {
	today    civil.Day
	said     []statement // one for each question of a form's task; nil for a file
	answered func(questionRef) bool
	// corrections holds the rows that a file calls corrections.
	corrections map[rowID]bool

	check            input.Checker
	notes            problem.List // what a file's changed rows are taken for
	corrected, added bool         // a stored question got another key or is gone; some question is new
}

// identify gives each of a task's questions the ID of the stored question that it is, or else a new one.
func (d *identifier) identify(stored []model.Question, task model.Task) {
	kept := map[string]bool{}
	for i, was := range predecessors(stored, task.Questions) {
		now := &task.Questions[i]
		now.ID = ""
		if was != nil && d.keeps(task, i, *was) {
			now.ID, now.Picture, kept[was.ID] = was.ID, was.Picture, true
			d.corrected = d.corrected || was.Right != now.Right || was.Struck != now.Struck
		}
	}
	losesAnswers := false
	for _, was := range stored {
		d.corrected = d.corrected || !kept[was.ID]
		if !kept[was.ID] && d.answered(questionRef{taskKey: task.Key, id: was.ID}) {
			losesAnswers = losesAnswers || !was.Struck
			d.note(task, "task_taken_removed", was)
		}
	}
	for _, now := range task.Questions {
		d.added = d.added || now.ID == ""
		switch {
		case now.ID != "" || !losesAnswers:
		case now.Struck: // it would reach nobody
			d.check.Problems.Add(aboutQuestion(task, "task_strike_unknown", now))
		default:
			d.note(task, "task_taken_new", now)
		}
	}
	assignIDsBeside(stored, task.Questions)
}

// keeps reports whether a task's question at an index is still the stored one that it is an edit of.
func (d *identifier) keeps(task model.Task, index int, was model.Question) bool {
	now, said := &task.Questions[index], statement{}
	if d.said != nil {
		said = d.said[index]
	} else if d.corrections[rowID{slotKey: slotKey{day: task.Day, division: task.Division}, id: was.ID}] {
		said.intent = Correction
	}
	switch {
	case said.intent != NewQuestion && wordingOf(was) == wordingOf(*now):
		return true
	case task.Day == d.today && !d.answered(questionRef{taskKey: task.Key, id: was.ID}): // a first answer may be on its way
		return (now.Struck || said.intent == Correction) && lettersStillApply(was, *now)
	case !d.answered(questionRef{taskKey: task.Key, id: was.ID}):
		return said.intent != NewQuestion
	case d.said != nil:
		return keepsIdentity(&d.check, said.field, said.intent, was, now)
	default:
		return d.rowKeeps(task, said.intent, was, now)
	}
}

// rowKeeps is keepsIdentity for a file's reworded row. Its ID alone doesn't make it a correction, since editors type over old rows.
func (d *identifier) rowKeeps(task model.Task, intent Intent, was model.Question, now *model.Question) bool {
	moved, former := !lettersStillApply(was, *now), input.Excerpt(was.Prompt)
	switch {
	case now.Struck, intent == Correction && !moved:
		d.note(task, "task_taken_corrected", *now, "Was", former)
		return keepsIdentity(&d.check, "", Correction, was, now)
	case intent == Correction:
		d.check.Problems.Add(aboutQuestion(task, "task_row_moved", *now))
	case moved:
		return false
	default:
		d.check.Problems.Add(aboutQuestion(task, "task_row_unsaid", *now, "Was", former, "ID", idPrefix+was.ID))
	}
	return true
}

func (d *identifier) note(task model.Task, key string, question model.Question, args ...any) {
	if d.said == nil {
		d.notes.Add(aboutQuestion(task, key, question, args...))
	}
}

func aboutQuestion(task model.Task, key string, question model.Question, args ...any) *problem.Problem {
	slot := Slot{Date: task.Day.String(), Division: task.Division}
	return problem.New(problem.Invalid, key, append(args, "Task", slot.String(), "Question", input.Excerpt(question.Prompt))...)
}

// rowID is the ID that a file's row carries, with the row's slot.
type rowID struct {
	slotKey
	id string
}

var idCell = regexp.MustCompile(`(?i)^` + idPrefix + `([0-9a-f]{6})(?:[\s\pP]*(更正|correction))?`)

// idInFile returns the ID in a file's cell, or "" if the cell holds something else. A word after the ID may call the row a correction.
func idInFile(text string) (id string, corrects bool) {
	parts := idCell.FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return "", false
	}
	return parts[1], parts[2] != ""
}
