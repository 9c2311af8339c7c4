package model

import (
	"fmt"
	"strings"

	"daka/services/platform/civil"
)

// Task is what staff have set for one day: a text, and perhaps questions. It is for one division, or for everyone else.
type Task struct {
	Day        civil.Day
	Text, Link string // each line of the text is a paragraph
	Questions  []Question
	Credits    int64  // for each right answer
	Attempts   int    // how many attempts a student has
	Division   string // the name of a division, which the campaign may no longer have; empty for everyone else
	Key        int    // identifies the task in answer sheets: unique in its day, and never changed
	Draw       int    // how many questions an attempt draws and shuffles; 0 for all of them, in order
	Picture    string // a picture's tag; empty for none
	Dealt      bool   // the questions, draw, credits and attempts are from the bank's deal, and aren't stored with the task
}

// Question is one multiple-choice question. It is stored as JSON. Its options are lettered from A.
type Question struct {
	Prompt  string   `json:"prompt"`
	Options []string `json:"options"`
	Right   string   `json:"right"` // the answer key: the letters of all options that must be chosen, in order

	// ID stays the same when the question is corrected. It is empty in questions from before Daka stored answers.
	ID          string `json:"id,omitempty"`
	Truth       bool   `json:"truth,omitempty"` // whether it is a true-or-false question
	Fixed       string `json:"fixed,omitempty"` // the letters of the options that are never shuffled
	Explanation string `json:"explanation,omitempty"`
	Picture     string `json:"picture,omitempty"` // a picture's tag
	Struck      bool   `json:"struck,omitempty"`  // a struck question is no longer asked, and counts as right
}

// TaskOutline identifies a stored task, without its content.
type TaskOutline struct {
	Day      civil.Day
	Division string
	Revision int64 // changes with each write of the task
}

// AnswerSheet is one attempt at a task: what the student answered, and how it was graded.
type AnswerSheet struct {
	Number  int   // counts the student's attempts from 1
	TaskKey int   // see Task.Key
	Credits int64 // what each right answer paid
	Answers []Answer
}

// Answer is a student's answer to one question.
type Answer struct {
	Question string // the question's ID
	Chosen   string // the chosen options' letters before shuffling, in order; empty if the question was struck before it was asked
	Right    bool
}

// Sheet decodes the entry's answers. It returns the zero sheet unless the entry is an attempt at a task.
func (e Entry) Sheet() (sheet AnswerSheet) {
	header, answers, _ := strings.Cut(e.Answers, ";")
	_, _ = fmt.Sscan(header, &sheet.Number, &sheet.TaskKey, &sheet.Credits) // Answered wrote it
	for answer := range strings.FieldsSeq(answers) {
		question, chosen, _ := strings.Cut(answer, ":")
		chosen, right := strings.CutSuffix(chosen, "+")
		sheet.Answers = append(sheet.Answers, Answer{Question: question, Chosen: chosen, Right: right})
	}
	return sheet
}

// Answered returns a copy of the entry that holds sheet in place of any earlier one, with its score adjusted to the right answers.
// Millions of sheets are stored, so the encoding is short: "1 0 2; 9f2c01:AC+ 77ab3e:B", where + marks a right answer.
func (e Entry) Answered(sheet AnswerSheet) Entry {
	before := e.RightAnswers
	e.RightAnswers = 0
	e.Answers = fmt.Sprintf("%d %d %d;", sheet.Number, sheet.TaskKey, sheet.Credits)
	for _, answer := range sheet.Answers {
		e.Answers += " " + answer.Question + ":" + answer.Chosen
		if answer.Right {
			e.Answers += "+"
			e.RightAnswers++
		}
	}
	e.Score += int64(e.RightAnswers-before) * sheet.Credits
	return e
}

// RegradeRequest asks a job to grade a day's attempts again, against that day's present tasks.
type RegradeRequest struct {
	CampaignID int64
	Day        civil.Day
	StaffID    int64 // the account that changed the task
	DueAt      int64 // when the job should do it
}
