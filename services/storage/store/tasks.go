package store

import (
	"context"
	"encoding/json"
	"fmt"
	"math"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

const taskColumns = `day, division, grade, body, link, credits, attempts, draw, picture, questions`

func taskFields(t *model.Task) []any {
	return []any{
		&t.Day, &t.Division, &t.Key, &t.Text, &t.Link, &t.Credits, &t.Attempts, &t.Draw, &t.Picture, jsonColumn{target: &t.Questions},
	}
}

// Tasks returns the tasks of the days first to last, by day and key.
func (q Queries) Tasks(ctx context.Context, campaignID int64, first, last civil.Day) ([]model.Task, error) {
	return all(ctx, q, taskFields,
		`SELECT `+taskColumns+` FROM tasks WHERE campaign_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day, grade`, campaignID, first, last)
}

// TaskOutlines is like Tasks, but returns only outlines.
func (q Queries) TaskOutlines(ctx context.Context, campaignID int64, first, last civil.Day) ([]model.TaskOutline, error) {
	return all(ctx, q, func(t *model.TaskOutline) []any { return []any{&t.Day, &t.Division, &t.Revision} },
		`SELECT day, division, revision FROM tasks WHERE campaign_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day, grade`,
		campaignID, first, last)
}

// daysWithTask selects the days of the campaign $1 that have a task, or ask from the bank.
const daysWithTask = `SELECT day FROM tasks WHERE campaign_id = $1 UNION SELECT day FROM dealt_days WHERE campaign_id = $1`

// TaskDays lists the days that have a task or ask from the bank, even outside a shortened campaign.
func (q Queries) TaskDays(ctx context.Context, campaignID int64) ([]civil.Day, error) {
	return all(ctx, q, singleColumn[civil.Day], daysWithTask+` ORDER BY day`, campaignID)
}

// CountTasks returns how many tasks are stored under the name of each division, present or former.
func (q Queries) CountTasks(ctx context.Context, campaignID int64) (map[string]int, error) {
	outlines, err := q.TaskOutlines(ctx, campaignID, 0, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, outline := range outlines {
		if outline.Division != "" {
			counts[outline.Division]++
		}
	}
	return counts, nil
}

// EncodedTask is a task that is ready to be stored, so that no transaction waits for the encoding of its questions.
type EncodedTask struct {
	task      model.Task
	questions string
}

// EncodeTask prepares a task for SaveTask.
func EncodeTask(t model.Task) (EncodedTask, error) {
	questions, err := json.Marshal(t.Questions)
	if err != nil {
		return EncodedTask{}, fmt.Errorf("encoding the questions of %s: %w", t.Day, err)
	}
	return EncodedTask{task: t, questions: string(questions)}, nil
}

// SaveTask stores a task, replacing any of the same day and division. The caller has locked the campaign, and must raise its revision.
func (tx *Tx) SaveTask(ctx context.Context, locked *model.Campaign, encoded EncodedTask) error {
	if err := tx.RemoveTask(ctx, locked.ID, encoded.task.Day, encoded.task.Division); err != nil {
		return err
	}
	values := append([]any{locked.ID, locked.Revision + 1}, taskFields(&encoded.task)...)
	values[len(values)-1] = encoded.questions
	return tx.exec(ctx, `INSERT INTO tasks (campaign_id, revision, `+taskColumns+`) VALUES `+placeholders(1, len(values)), values...)
}

// RemoveTask deletes a division's task of one day, if it has one.
func (tx *Tx) RemoveTask(ctx context.Context, campaignID int64, day civil.Day, division string) error {
	return tx.exec(ctx, `DELETE FROM tasks WHERE campaign_id = $1 AND day = $2 AND division = $3`, campaignID, day, division)
}

// RenameTaskDivision gives a division's tasks its new name, which no task may have yet.
func (tx *Tx) RenameTaskDivision(ctx context.Context, campaignID int64, from, to string) error {
	return tx.exec(ctx, `UPDATE tasks SET division = $1 WHERE campaign_id = $2 AND division = $3`, to, campaignID, from)
}
