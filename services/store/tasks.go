package store

import (
	"context"
	"database/sql"
	"encoding/json"

	"daka/services/scoring"
)

// Task is what staff have set for one day.
type Task struct {
	Day        scoring.Day
	Text, Link string
	Questions  []Question
	Credits    int64 // for each right answer
	Attempts   int
}

// Question is one multiple-choice question.
type Question struct {
	Prompt  string   `json:"prompt"`
	Options []string `json:"options"`
	Right   string   `json:"right"` // the letter of an option, from A
}

type questionsColumn struct{ questions *[]Question }

// Scan implements sql.Scanner.
func (c questionsColumn) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil {
		return err
	}
	*c.questions = nil // or Unmarshal would write over those of the row before
	return json.Unmarshal([]byte(text.String), c.questions)
}

const selectTasks = `
	SELECT day, body, link, questions, credits, attempts FROM tasks
	WHERE campaign_id = $1 AND day BETWEEN $2 AND $3`

func taskFields(t *Task) []any {
	return []any{&t.Day, &t.Text, &t.Link, questionsColumn{&t.Questions}, &t.Credits, &t.Attempts}
}

// Tasks returns the tasks of the days first to last, in order.
func (q Queries) Tasks(ctx context.Context, campaignID int64, first, last scoring.Day) ([]Task, error) {
	return all(ctx, q, taskFields, selectTasks+` ORDER BY day`, campaignID, first, last)
}

// LatestTask returns the last of those tasks, or ErrNotFound.
func (q Queries) LatestTask(ctx context.Context, campaignID int64, first, last scoring.Day) (Task, error) {
	return one(ctx, q, taskFields, selectTasks+` ORDER BY day DESC LIMIT 1`, campaignID, first, last)
}

// TaskDays returns the days from first to last that have a task, the latest first.
func (q Queries) TaskDays(ctx context.Context, campaignID int64, first, last scoring.Day) ([]scoring.Day, error) {
	return all(ctx, q, itself[scoring.Day],
		`SELECT day FROM tasks WHERE campaign_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day DESC`, campaignID, first, last)
}

// SaveTask sets a day's task, in place of any that it had.
func (tx *Tx) SaveTask(ctx context.Context, campaignID int64, task Task) error {
	questions, err := json.Marshal(task.Questions)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `
		INSERT INTO tasks (campaign_id, day, body, link, questions, credits, attempts) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (campaign_id, day) DO UPDATE SET body = excluded.body, link = excluded.link,
			questions = excluded.questions, credits = excluded.credits, attempts = excluded.attempts`,
		campaignID, task.Day, task.Text, task.Link, string(questions), task.Credits, task.Attempts)
}

// RemoveTask reports whether the day had a task.
func (tx *Tx) RemoveTask(ctx context.Context, campaignID int64, day scoring.Day) (bool, error) {
	return tx.affects(ctx, `DELETE FROM tasks WHERE campaign_id = $1 AND day = $2`, campaignID, day)
}
