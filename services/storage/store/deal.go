package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// Hands lists what the days first to last ask from the bank, by day and division.
func (q Queries) Hands(ctx context.Context, campaignID int64, first, last civil.Day) ([]model.Hand, error) {
	return all(ctx, q, func(h *model.Hand) []any {
		return []any{&h.Day, &h.Division, &h.Draw, &h.Credits, &h.Attempts, jsonColumn{target: &h.Numbers}}
	}, `SELECT day, division, draw, credits, attempts, questions FROM dealt_days
		WHERE campaign_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day, division`, campaignID, first, last)
}

// TaskSlots lists, by day, the divisions that have a task or a hand. The outlines have no revision.
func (q Queries) TaskSlots(ctx context.Context, campaignID int64, first, last civil.Day) ([]model.TaskOutline, error) {
	const where = ` WHERE campaign_id = $1 AND day BETWEEN $2 AND $3 `
	return all(ctx, q, func(t *model.TaskOutline) []any { return []any{&t.Day, &t.Division} },
		`SELECT day, division FROM tasks`+where+`UNION SELECT day, division FROM dealt_days`+where+`ORDER BY day, division`,
		campaignID, first, last)
}

// BankMark changes whenever questions are added to a campaign's bank or deleted from it.
func (q Queries) BankMark(ctx context.Context, campaignID int64) ([2]int64, error) {
	return one(ctx, q, func(mark *[2]int64) []any { return []any{&mark[0], &mark[1]} },
		`SELECT COUNT(*), COALESCE(MAX(id), 0) FROM bank_questions WHERE campaign_id = $1`, campaignID)
}

// AnyAnswers reports whether anybody has answered a question on a day.
func (q Queries) AnyAnswers(ctx context.Context, campaignID int64, day civil.Day) (bool, error) {
	return one(ctx, q, singleColumn[bool], `
		SELECT EXISTS (SELECT 1 FROM entries a WHERE a.campaign_id = $1 AND a.day = $2 AND a.arrival > 0
			AND EXISTS (SELECT 1 FROM entries e WHERE e.student_id = a.student_id AND e.day = a.day AND e.answers <> ''))`, campaignID, day)
}

// ReplaceHands replaces the hands from a day on. The caller has locked the campaign, and must raise its revision.
func (tx *Tx) ReplaceHands(ctx context.Context, campaignID int64, from civil.Day, hands []model.Hand) error {
	if err := tx.exec(ctx, `DELETE FROM dealt_days WHERE campaign_id = $1 AND day >= $2`, campaignID, from); err != nil {
		return err
	}
	rows := make([][]any, len(hands))
	for i, hand := range hands {
		numbers, err := json.Marshal(hand.Numbers)
		if err != nil {
			return fmt.Errorf("encoding the share of %s: %w", hand.Day, err)
		}
		rows[i] = []any{campaignID, hand.Day, hand.Division, hand.Draw, hand.Credits, hand.Attempts, string(numbers)}
	}
	return insertAll(ctx, tx, `INSERT INTO dealt_days (campaign_id, day, division, draw, credits, attempts, questions)`, rows,
		func(row []any) []any { return row })
}

// ListDealt adds a day to the days of those numbered questions that still exist.
func (tx *Tx) ListDealt(ctx context.Context, campaignID int64, day civil.Day, numbers []int64) error {
	return tx.exec(ctx, `
		INSERT INTO dealt_questions (campaign_id, day, question_id)
		SELECT CAST($1 AS BIGINT), CAST($2 AS INTEGER), id FROM bank_questions WHERE id`+tx.dialect.in("$3")+`
		ON CONFLICT DO NOTHING`, campaignID, day, tx.dialect.list(numbers))
}

// DaysListedAsDealt lists, from a day on, the days that have a hand or are among some question's days.
func (q Queries) DaysListedAsDealt(ctx context.Context, campaignID int64, from civil.Day) ([]civil.Day, error) {
	const where = ` WHERE campaign_id = $1 AND day >= $2 `
	return all(ctx, q, singleColumn[civil.Day], `SELECT day FROM dealt_questions`+where+`UNION SELECT day FROM dealt_days`+where,
		campaignID, from)
}

// MatchDealtToHands lists a day for exactly the questions in its hands. The caller has locked the campaign.
func (tx *Tx) MatchDealtToHands(ctx context.Context, campaignID int64, day civil.Day) error {
	hands, err := tx.Hands(ctx, campaignID, day, day)
	if err != nil {
		return err
	}
	const ofDay = ` FROM dealt_questions WHERE campaign_id = $1 AND day = $2`
	listed, err := all(ctx, tx.Queries, singleColumn[int64], `SELECT question_id`+ofDay+` ORDER BY question_id`, campaignID, day)
	if err != nil {
		return err
	}
	without := func(numbers, sorted []int64) []int64 {
		return slices.DeleteFunc(slices.Clone(numbers), func(number int64) bool {
			_, found := slices.BinarySearch(sorted, number)
			return found
		})
	}
	held := model.NumbersIn(hands)
	if extra := without(listed, held); len(extra) > 0 {
		if err := tx.exec(ctx, `DELETE`+ofDay+` AND question_id`+tx.dialect.in("$3"), campaignID, day, tx.dialect.list(extra)); err != nil {
			return err
		}
	}
	if missing := without(held, listed); len(missing) > 0 {
		return tx.ListDealt(ctx, campaignID, day, missing)
	}
	return nil
}

// CountBankByDivision returns how many questions the bank has under the name of each division, present or former.
func (q Queries) CountBankByDivision(ctx context.Context, campaignID int64) (map[string]int, error) {
	type row struct {
		division string
		count    int
	}
	rows, err := all(ctx, q, func(r *row) []any { return []any{&r.division, &r.count} },
		`SELECT division, COUNT(*) FROM bank_questions WHERE campaign_id = $1 AND division <> '' GROUP BY division`, campaignID)
	counts := map[string]int{}
	for _, r := range rows {
		counts[r.division] = r.count
	}
	return counts, err
}

// RenameBankDivision gives a division's questions and hands its new name, which no question may have yet.
func (tx *Tx) RenameBankDivision(ctx context.Context, campaignID int64, from, to string) error {
	// A former division of that name may have left hands of everyone's questions. Its children's answers need them, so they are kept
	// under a name that no division can have.
	err := tx.exec(ctx, `
		UPDATE dealt_days SET division = CAST($3 AS TEXT) || (SELECT CAST(revision AS TEXT) FROM campaigns WHERE id = $1)
		WHERE campaign_id = $1 AND division = $2`, campaignID, to, to+"\n")
	if err != nil {
		return err
	}
	for _, table := range []string{"bank_questions", "dealt_days"} {
		err := tx.exec(ctx, `UPDATE `+table+` SET division = $1 WHERE campaign_id = $2 AND division = $3`, to, campaignID, from)
		if err != nil {
			return err
		}
	}
	return nil
}
