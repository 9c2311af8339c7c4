package store

import (
	"context"
	"encoding/json"
	"fmt"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

func (q Queries) bankQuestions(ctx context.Context, where string, args ...any) ([]model.BankQuestion, error) {
	questions, err := all(ctx, q, func(b *model.BankQuestion) []any {
		return []any{&b.Number, &b.Division, &b.ReplacedBy, jsonColumn{target: &b.Question}}
	}, `SELECT id, division, replaced_by, content FROM bank_questions WHERE `+where+` ORDER BY id`, args...)
	for i := range questions {
		questions[i].ID = model.BankID(questions[i].Number)
	}
	return questions, err
}

// Bank lists a campaign's bank in the order added, without the questions that others have replaced.
func (q Queries) Bank(ctx context.Context, campaignID int64) ([]model.BankQuestion, error) {
	return q.bankQuestions(ctx, `campaign_id = $1 AND replaced_by = 0`, campaignID)
}

// BankQuestions finds those of the numbered questions that are in a campaign's bank.
func (q Queries) BankQuestions(ctx context.Context, campaignID int64, numbers ...int64) ([]model.BankQuestion, error) {
	return q.bankQuestions(ctx, `campaign_id = $1 AND id`+q.dialect.in("$2"), campaignID, q.dialect.list(numbers))
}

// DealtOn lists a day's share of the bank, for all divisions.
func (q Queries) DealtOn(ctx context.Context, campaignID int64, day civil.Day) ([]model.BankQuestion, error) {
	return q.bankQuestions(ctx, `id IN (SELECT question_id FROM dealt_questions WHERE campaign_id = $1 AND day = $2)`, campaignID, day)
}

// DaysDealt lists, in order, the days whose share has a question.
func (q Queries) DaysDealt(ctx context.Context, number int64) ([]civil.Day, error) {
	return all(ctx, q, singleColumn[civil.Day], `SELECT day FROM dealt_questions WHERE question_id = $1 ORDER BY day`, number)
}

// EncodedQuestion is a bank's question that is ready to be stored, so that no transaction waits for the encoding.
type EncodedQuestion struct {
	number            int64
	division, content string
}

// EncodeQuestion prepares a question for AddToBank or SaveBankQuestion.
func EncodeQuestion(b model.BankQuestion) (EncodedQuestion, error) {
	b.ID = "" // it follows from the row's
	content, err := json.Marshal(b.Question)
	if err != nil {
		return EncodedQuestion{}, fmt.Errorf("encoding a question: %w", err)
	}
	return EncodedQuestion{number: b.Number, division: b.Division, content: string(content)}, nil
}

// AddToBank adds questions in their order. The caller has locked the campaign, and must raise its revision.
func (tx *Tx) AddToBank(ctx context.Context, campaignID int64, questions []EncodedQuestion) error {
	return insertAll(ctx, tx, `INSERT INTO bank_questions (campaign_id, division, content)`, questions, func(e EncodedQuestion) []any {
		return []any{campaignID, e.division, e.content}
	})
}

// SaveBankQuestion replaces a question's division and content, on the same terms as AddToBank.
func (tx *Tx) SaveBankQuestion(ctx context.Context, e EncodedQuestion) error {
	return tx.exec(ctx, `UPDATE bank_questions SET division = $2, content = $3 WHERE id = $1`, e.number, e.division, e.content)
}
