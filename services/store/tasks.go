package store

import (
	"context"
	"encoding/json"
	"fmt"
	"math"

	"daka/services/scoring"
)

// Task is what staff have set for one day, for one division or for everyone else.
type Task struct {
	Day        scoring.Day
	Text, Link string // each line of the text is a paragraph
	Questions  []Question
	Credits    int64 // for each right answer
	Attempts   int
	Division   string // its name, which the campaign may no longer have; empty for everyone else
	Key        int    // by which answer sheets refer to it: unique in its day, and never changed
	Draw       int    // how many questions an attempt draws and shuffles; 0 for all of them, as they are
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

// TaskOutline says where a stored task is, without its content.
type TaskOutline struct {
	Day      scoring.Day
	Division string
	Revision int64 // differs after each write of the task
}

const taskColumns = `day, division, grade, body, link, credits, attempts, draw, picture, questions`

func taskFields(t *Task) []any {
	return []any{&t.Day, &t.Division, &t.Key, &t.Text, &t.Link, &t.Credits, &t.Attempts, &t.Draw, &t.Picture, jsonColumn{&t.Questions}}
}

// Tasks returns the tasks of the days first to last, by day and key.
func (q Queries) Tasks(ctx context.Context, campaignID int64, first, last scoring.Day) ([]Task, error) {
	return all(ctx, q, taskFields,
		`SELECT `+taskColumns+` FROM tasks WHERE campaign_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day, grade`, campaignID, first, last)
}

// TaskOutlines returns the outlines of the same tasks.
func (q Queries) TaskOutlines(ctx context.Context, campaignID int64, first, last scoring.Day) ([]TaskOutline, error) {
	return all(ctx, q, func(t *TaskOutline) []any { return []any{&t.Day, &t.Division, &t.Revision} },
		`SELECT day, division, revision FROM tasks WHERE campaign_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day, grade`,
		campaignID, first, last)
}

// TaskDays lists the days that have a task, even outside a shortened campaign.
func (q Queries) TaskDays(ctx context.Context, campaignID int64) ([]scoring.Day, error) {
	return all(ctx, q, itself[scoring.Day], `SELECT DISTINCT day FROM tasks WHERE campaign_id = $1 ORDER BY day`, campaignID)
}

// CountTasks returns how many tasks are stored under the name of each division, present or former.
func (q Queries) CountTasks(ctx context.Context, campaignID int64) (map[string]int, error) {
	outlines, err := q.TaskOutlines(ctx, campaignID, 0, math.MaxInt32)
	counts := map[string]int{}
	for _, outline := range outlines {
		if outline.Division != "" {
			counts[outline.Division]++
		}
	}
	return counts, err
}

// EncodedTask is a task that is ready to be stored, so that no transaction waits for the encoding of its questions.
type EncodedTask struct {
	task      Task
	questions string
}

// Encode prepares a task for SaveTask.
func (t Task) Encode() (EncodedTask, error) {
	questions, err := json.Marshal(t.Questions)
	if err != nil {
		return EncodedTask{}, fmt.Errorf("encoding the questions of %s: %w", t.Day, err)
	}
	return EncodedTask{task: t, questions: string(questions)}, nil
}

// SaveTask stores a task, in place of any of its day and division. The caller has locked the campaign, and raises its revision.
func (tx *Tx) SaveTask(ctx context.Context, locked *Campaign, encoded EncodedTask) error {
	if err := tx.RemoveTask(ctx, locked.ID, encoded.task.Day, encoded.task.Division); err != nil {
		return err
	}
	values := append([]any{locked.ID, locked.Revision + 1}, taskFields(&encoded.task)...)
	values[len(values)-1] = encoded.questions
	return tx.exec(ctx, `INSERT INTO tasks (campaign_id, revision, `+taskColumns+`) VALUES `+placeholders(1, len(values)), values...)
}

// RemoveTask deletes a division's task of one day, if it has one.
func (tx *Tx) RemoveTask(ctx context.Context, campaignID int64, day scoring.Day, division string) error {
	return tx.exec(ctx, `DELETE FROM tasks WHERE campaign_id = $1 AND day = $2 AND division = $3`, campaignID, day, division)
}

// RenameTaskDivision gives a division's tasks its new name, which no task may have yet.
func (tx *Tx) RenameTaskDivision(ctx context.Context, campaignID int64, from, to string) error {
	return tx.exec(ctx, `UPDATE tasks SET division = $1 WHERE campaign_id = $2 AND division = $3`, to, campaignID, from)
}
