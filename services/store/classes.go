package store

import "context"

// JoinedStudents lists one page of a campaign's students who came by a join link, the newest first.
func (q Queries) JoinedStudents(ctx context.Context, campaignID int64, page int) (Paged[Student], error) {
	limit, offset := pageBounds(page)
	rows, err := all(ctx, q, studentFields, selectStudents+`
		WHERE s.campaign_id = $1 AND s.joined_at <> 0
		ORDER BY s.joined_at DESC, s.id DESC LIMIT $2 OFFSET $3`, campaignID, limit, offset)
	return paged(rows, page), err
}

// ReplaceCode gives a student another sign-in code, and signs them out on every device.
func (tx *Tx) ReplaceCode(ctx context.Context, studentID int64, sealedCode []byte) error {
	return tx.exec(ctx, `UPDATE students SET sealed_code = $1, session_version = session_version + 1 WHERE id = $2`,
		sealedCode, studentID)
}
