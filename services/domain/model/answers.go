package model

import (
	"fmt"
	"strings"

	"daka/services/platform/civil"
)

// AnswerSheet is what a student handed in, and how it was marked.
type AnswerSheet struct {
	Number  int // of the attempt, from 1
	TaskKey int
	Credits int64 // that each right answer paid
	Answers []Answer
}

// Answer is the answer to one question. Nothing is chosen of one that was struck before it could be asked.
type Answer struct {
	Question string // its id
	Chosen   string // the letters that the options have in the stored question, in order
	Right    bool
}

// Sheet returns an entry's answers, of which there are none unless it is an attempt at a task.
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

// Answered returns the entry with a sheet in place of any that it had, and with the credits of that one's right answers.
// Millions are stored, and so as briefly as in "1 0 2; 9f2c01:AC+ 77ab3e:B".
func (e Entry) Answered(sheet AnswerSheet) Entry {
	before := e.RightAnswers
	e.Answers, e.RightAnswers = fmt.Sprintf("%d %d %d;", sheet.Number, sheet.TaskKey, sheet.Credits), 0
	for _, answer := range sheet.Answers {
		if e.Answers += " " + answer.Question + ":" + answer.Chosen; answer.Right {
			e.Answers, e.RightAnswers = e.Answers+"+", e.RightAnswers+1
		}
	}
	e.Score += int64(e.RightAnswers-before) * sheet.Credits
	return e
}

// RegradeRequest asks that a day's attempts be checked against its tasks.
type RegradeRequest struct {
	CampaignID     int64
	Day            civil.Day
	StaffID, DueAt int64
}
