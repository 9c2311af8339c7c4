package store

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

// BankWithReplaced is Bank with the questions that others have replaced.
func (q Queries) BankWithReplaced(ctx context.Context, campaignID int64) ([]model.BankQuestion, error) {
	return q.bankQuestions(ctx, `campaign_id = $1`, campaignID)
}

// CountBank returns how many questions Bank would list.
func (q Queries) CountBank(ctx context.Context, campaignID int64) (int, error) {
	return one(ctx, q, singleColumn[int], `SELECT COUNT(*) FROM bank_questions WHERE campaign_id = $1 AND replaced_by = 0`, campaignID)
}

// DealtDays lists, in order, the days that ask from a campaign's bank.
func (q Queries) DealtDays(ctx context.Context, campaignID int64) ([]civil.Day, error) {
	return all(ctx, q, singleColumn[civil.Day], `SELECT DISTINCT day FROM dealt_days WHERE campaign_id = $1 ORDER BY day`, campaignID)
}

// AddBankQuestion is AddToBank for one question, and returns its number.
func (tx *Tx) AddBankQuestion(ctx context.Context, campaignID int64, e EncodedQuestion) (int64, error) {
	if err := tx.AddToBank(ctx, campaignID, []EncodedQuestion{e}); err != nil {
		return 0, err
	}
	return one(ctx, tx.Queries, singleColumn[int64], `SELECT MAX(id) FROM bank_questions WHERE campaign_id = $1`, campaignID)
}

// ReplaceBankQuestion marks a question as replaced, and gives its successor its place in the shares from a day on.
func (tx *Tx) ReplaceBankQuestion(ctx context.Context, campaignID, number, successor int64, from civil.Day) error {
	if err := tx.exec(ctx, `UPDATE bank_questions SET replaced_by = $2 WHERE id = $1`, number, successor); err != nil {
		return err
	}
	hands, err := tx.Hands(ctx, campaignID, from, math.MaxInt32)
	if err != nil {
		return err
	}
	for _, hand := range hands {
		at := slices.Index(hand.Numbers, number)
		if at < 0 {
			continue
		}
		hand.Numbers[at] = successor
		numbers, err := json.Marshal(hand.Numbers)
		if err != nil {
			return fmt.Errorf("encoding the share of %s: %w", hand.Day, err)
		}
		err = tx.exec(ctx, `UPDATE dealt_days SET questions = $4 WHERE campaign_id = $1 AND day = $2 AND division = $3`,
			campaignID, hand.Day, hand.Division, string(numbers))
		if err != nil {
			return err
		}
	}
	return tx.exec(ctx, `UPDATE dealt_questions SET question_id = $2 WHERE question_id = $1 AND day >= $3`, number, successor, from)
}

// DeleteBankQuestions deletes questions. A day whose whole share goes no longer asks from the bank.
func (tx *Tx) DeleteBankQuestions(ctx context.Context, campaignID int64, numbers []int64) error {
	err := tx.exec(ctx, `DELETE FROM bank_questions WHERE campaign_id = $1 AND id`+tx.dialect.in("$2"), campaignID, tx.dialect.list(numbers))
	if err != nil {
		return err
	}
	return tx.execEach(ctx, []any{campaignID}, `
		UPDATE bank_questions SET replaced_by = -1 WHERE campaign_id = $1 AND replaced_by > 0
		AND NOT EXISTS (SELECT 1 FROM bank_questions successor WHERE successor.id = bank_questions.replaced_by)`, `
		DELETE FROM dealt_days WHERE campaign_id = $1
		AND NOT EXISTS (SELECT 1 FROM dealt_questions d WHERE d.campaign_id = $1 AND d.day = dealt_days.day)`)
}
