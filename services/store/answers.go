package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"daka/services/scoring"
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
		sheet.Answers = append(sheet.Answers, Answer{question, chosen, right})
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

// Arrived lists the students who checked in on a day, even if that was voided since.
func (q Queries) Arrived(ctx context.Context, campaignID int64, day scoring.Day) ([]int64, error) {
	ids, err := all(ctx, q, itself[int64], `SELECT student_id FROM entries WHERE campaign_id = $1 AND day = $2 AND arrival > 0`,
		campaignID, int64(day))
	slices.Sort(ids)
	return slices.Compact(ids), err
}

// Remarking asks that a day's attempts be checked against its tasks.
type Remarking struct {
	CampaignID     int64
	Day            scoring.Day
	StaffID, DueAt int64
}

// AskRemarking stores it, in place of an earlier one for that day.
func (tx *Tx) AskRemarking(ctx context.Context, r Remarking) error {
	return tx.exec(ctx, `
		INSERT INTO remarkings (campaign_id, day, staff_id, due_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (campaign_id, day) DO UPDATE SET staff_id = excluded.staff_id, due_at = excluded.due_at`,
		r.CampaignID, int64(r.Day), r.StaffID, r.DueAt)
}

// AskRemarkingOfAll asks for one of each day that has a task, unless that day waits for one already.
func (tx *Tx) AskRemarkingOfAll(ctx context.Context, campaignID, staffID, dueAt int64) error {
	return tx.exec(ctx, `
		INSERT INTO remarkings (campaign_id, day, staff_id, due_at)
		SELECT DISTINCT campaign_id, day, CAST($2 AS BIGINT), CAST($3 AS BIGINT) FROM tasks WHERE campaign_id = $1
		ON CONFLICT DO NOTHING`, campaignID, staffID, dueAt)
}

// Remarkings lists those that are pending, due or not. It leaves out those of final results, which wait for a reopening.
func (q Queries) Remarkings(ctx context.Context) ([]Remarking, error) {
	return all(ctx, q, func(r *Remarking) []any { return []any{&r.CampaignID, &r.Day, &r.StaffID, &r.DueAt} }, `
		SELECT r.campaign_id, r.day, r.staff_id, r.due_at FROM remarkings r JOIN campaigns c ON c.id = r.campaign_id
		WHERE c.results_id = 0 ORDER BY r.due_at DESC, r.day`)
}

// EndRemarking removes one, unless it was asked for again meanwhile.
func (tx *Tx) EndRemarking(ctx context.Context, r Remarking) error {
	return tx.exec(ctx, `DELETE FROM remarkings WHERE campaign_id = $1 AND day = $2 AND due_at = $3`, r.CampaignID, int64(r.Day), r.DueAt)
}
