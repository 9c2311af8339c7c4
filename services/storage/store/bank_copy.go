package store

import "context"

// unstruck selects a campaign's questions that are neither struck nor replaced.
// In JSON, their own text can't contain a bare quotation mark.
const unstruck = ` FROM bank_questions WHERE campaign_id = $1 AND replaced_by = 0 AND content NOT LIKE '%"struck":true%'`

// CountUnstruck counts the questions that CopyBank would copy.
func (q Queries) CountUnstruck(ctx context.Context, campaignID int64) (int, error) {
	return one(ctx, q, singleColumn[int], `SELECT COUNT(*)`+unstruck, campaignID)
}

// CopyBank gives a campaign the questions of another's bank that aren't struck, with their pictures.
func (tx *Tx) CopyBank(ctx context.Context, fromID, intoID int64) error {
	err := tx.exec(ctx, `INSERT INTO bank_questions (campaign_id, division, content)
		SELECT CAST($2 AS BIGINT), division, content`+unstruck+` ORDER BY id`, fromID, intoID)
	if err != nil {
		return err
	}
	pictured, err := tx.bankQuestions(ctx, `campaign_id = $1 AND content LIKE '%"picture":"%'`, intoID)
	if err != nil {
		return err
	}
	for _, question := range pictured {
		err := tx.exec(ctx, `
			INSERT INTO pictures (campaign_id, tag, content)
			SELECT CAST($2 AS BIGINT), tag, content FROM pictures WHERE campaign_id = $1 AND tag = $3
			ON CONFLICT DO NOTHING`, fromID, intoID, question.Picture)
		if err != nil {
			return err
		}
	}
	return nil
}
