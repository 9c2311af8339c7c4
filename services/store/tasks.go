package store

import (
	"context"
	"errors"

	"daka/services/scoring"
)

// Task is what staff have set for one day, for one division or for everyone else.
type Task struct {
	Day        scoring.Day
	Text, Link string // each line of the text is a paragraph
	Questions  []Question
	Credits    int64 // for each right answer
	Attempts   int
	Grade      int // one of its division's; 0 for everyone else
	Draw       int // how many questions an attempt draws and shuffles; 0 for all of them, as they are
	Picture    string
}

// Question is one multiple-choice question.
type Question struct {
	Prompt  string   `json:"prompt"`
	Options []string `json:"options"`
	Right   string   `json:"right"` // the letters of the options that must be chosen, from A and in order

	// ID outlasts corrections. It is empty in a question that was stored before answers were.
	ID          string `json:"id,omitempty"`
	Truth       bool   `json:"truth,omitempty"` // its options are true and false
	Fixed       string `json:"fixed,omitempty"` // the letters of the options that are never shuffled
	Explanation string `json:"explanation,omitempty"`
	Struck      bool   `json:"struck,omitempty"` // it is no longer asked, and counts as right
}

const taskColumns = `day, grade, body, link, questions, credits, attempts, draw, picture`

const selectTasks = `SELECT ` + taskColumns + ` FROM tasks WHERE campaign_id = $1 AND day BETWEEN $2 AND $3`

func taskFields(t *Task) []any {
	return []any{&t.Day, &t.Grade, &t.Text, &t.Link, jsonColumn{&t.Questions}, &t.Credits, &t.Attempts, &t.Draw, &t.Picture}
}

// Tasks returns the tasks of the days first to last, by day and grade.
func (q Queries) Tasks(ctx context.Context, campaignID int64, first, last scoring.Day) ([]Task, error) {
	return all(ctx, q, taskFields, selectTasks+` ORDER BY day, grade`, campaignID, first, last)
}

// TaskOutlines is Tasks with only the day and the grade of each.
func (q Queries) TaskOutlines(ctx context.Context, campaignID int64, first, last scoring.Day) ([]Task, error) {
	return all(ctx, q, func(t *Task) []any { return taskFields(t)[:2] },
		`SELECT day, grade FROM tasks WHERE campaign_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day, grade`, campaignID, first, last)
}

// SaveTask stores a task, in place of any of its day and grade.
func (tx *Tx) SaveTask(ctx context.Context, campaignID int64, task Task) error {
	values := append([]any{campaignID}, taskFields(&task)...)
	_, err := tx.RemoveTasks(ctx, campaignID, task.Day, task.Grade, task.Grade)
	return errors.Join(err,
		tx.exec(ctx, `INSERT INTO tasks (campaign_id, `+taskColumns+`) VALUES `+placeholders(1, len(values)), values...))
}

// RemoveTasks reports whether a day had a task for some of the grades.
func (tx *Tx) RemoveTasks(ctx context.Context, campaignID int64, day scoring.Day, fromGrade, toGrade int) (bool, error) {
	return tx.affects(ctx, `DELETE FROM tasks WHERE campaign_id = $1 AND day = $2 AND grade BETWEEN $3 AND $4`,
		campaignID, day, fromGrade, toGrade)
}
