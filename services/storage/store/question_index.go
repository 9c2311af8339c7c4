package store

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// TaskRef identifies a stored task.
type TaskRef struct {
	CampaignID int64
	Day        civil.Day
	Key        int
}

// A day's own question has an ID of six hexadecimal digits.
const idBits, keyBits = 24, 16

func (t TaskRef) firstQuestion() int64 { return (int64(t.Day)<<keyBits + int64(t.Key)) << idBits }

// Question returns the number under which one of the task's own questions is indexed.
func (t TaskRef) Question(id string) int64 {
	number, _ := strconv.ParseUint(id, 16, idBits) // the tasks package wrote it
	return t.firstQuestion() + int64(number)
}

const tasksWithIndex = ` FROM tasks t LEFT JOIN indexed_tasks i ON i.campaign_id = t.campaign_id AND i.day = t.day AND i.grade = t.grade`

// UnindexedTasks lists the tasks of all campaigns whose questions haven't been indexed since they were saved.
func (q Queries) UnindexedTasks(ctx context.Context) ([]TaskRef, error) {
	return all(ctx, q, func(t *TaskRef) []any { return []any{&t.CampaignID, &t.Day, &t.Key} },
		`SELECT t.campaign_id, t.day, t.grade`+tasksWithIndex+` WHERE i.day IS NULL ORDER BY t.day`)
}

// IndexedTasks says of each task from one day to another whether its questions are indexed.
func (q Queries) IndexedTasks(ctx context.Context, campaignID int64, first, last civil.Day) (map[TaskRef]bool, error) {
	type row struct {
		TaskRef
		indexed bool
	}
	rows, err := all(ctx, q, func(r *row) []any { return []any{&r.CampaignID, &r.Day, &r.Key, &r.indexed} },
		`SELECT t.campaign_id, t.day, t.grade, i.day IS NOT NULL`+tasksWithIndex+` WHERE t.campaign_id = $1 AND t.day BETWEEN $2 AND $3`,
		campaignID, first, last)
	indexed := make(map[TaskRef]bool, len(rows))
	for _, r := range rows {
		indexed[r.TaskRef] = r.indexed
	}
	return indexed, err
}

type indexedQuestion struct {
	ref int64
	model.Question
}

// IndexedQuestions finds questions by the numbers that TaskRef.Question returns. Only those of indexed tasks are up to date.
func (q Queries) IndexedQuestions(ctx context.Context, campaignID int64, refs []int64) (map[int64]model.Question, error) {
	rows, err := all(ctx, q, func(r *indexedQuestion) []any { return []any{&r.ref, jsonColumn{target: &r.Question}} },
		`SELECT ref, content FROM indexed_questions WHERE campaign_id = $1 AND ref`+q.dialect.in("$2"), campaignID, q.dialect.list(refs))
	questions := make(map[int64]model.Question, len(rows))
	for _, r := range rows {
		questions[r.ref] = r.Question
	}
	return questions, err
}

// IndexTask indexes a task's questions, after identify has given an ID to those without one. A task that is gone is passed over.
func (tx *Tx) IndexTask(ctx context.Context, task TaskRef, identify func([]model.Question)) error {
	locked, err := all(ctx, tx.Queries, func(questions *[]model.Question) []any { return []any{jsonColumn{target: questions}} },
		`SELECT questions FROM tasks WHERE campaign_id = $1 AND day = $2 AND grade = $3`+tx.dialect.lockRows,
		task.CampaignID, task.Day, task.Key)
	if err != nil || len(locked) == 0 {
		return err
	}
	identify(locked[0])
	rows := make([][]any, len(locked[0]))
	for i, question := range locked[0] {
		content, err := json.Marshal(question)
		if err != nil {
			return fmt.Errorf("encoding a question: %w", err)
		}
		rows[i] = []any{task.CampaignID, task.Question(question.ID), string(content)}
	}
	if err := tx.DropIndexedQuestions(ctx, task); err != nil {
		return err
	}
	err = insertAll(ctx, tx, `INSERT INTO indexed_questions (campaign_id, ref, content)`, rows, func(row []any) []any { return row })
	if err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO indexed_tasks (campaign_id, day, grade) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		task.CampaignID, task.Day, task.Key)
}

// DropIndexedQuestions deletes the copies of a task's questions.
func (tx *Tx) DropIndexedQuestions(ctx context.Context, task TaskRef) error {
	return tx.exec(ctx, `DELETE FROM indexed_questions WHERE campaign_id = $1 AND ref >= $2 AND ref < $3`,
		task.CampaignID, task.firstQuestion(), task.firstQuestion()+1<<idBits)
}
