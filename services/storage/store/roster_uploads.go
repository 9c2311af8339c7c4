package store

import (
	"context"
	"time"
)

// uploadLife is how long an uploaded roster waits to be imported.
const uploadLife = time.Hour

// UploadPart is one encrypted part of an uploaded roster.
type UploadPart struct {
	UploadID  string
	Position  int
	StaffID   int64
	CreatedAt int64
	Body      []byte
}

// AddUploadPart stores one part of an upload.
func (tx *Tx) AddUploadPart(ctx context.Context, part UploadPart) error {
	return tx.exec(ctx, `INSERT INTO roster_uploads (id, position, staff_id, created_at, body) VALUES ($1, $2, $3, $4, $5)`,
		part.UploadID, part.Position, part.StaffID, part.CreatedAt, part.Body)
}

// UploadParts returns an upload's parts in order, or none if it has expired.
func (q Queries) UploadParts(ctx context.Context, id string, now time.Time) ([][]byte, error) {
	return all(ctx, q, singleColumn[[]byte], `SELECT body FROM roster_uploads WHERE id = $1 AND created_at > $2 ORDER BY position`,
		id, now.Add(-uploadLife).UnixMilli())
}

// DeleteUpload removes an upload.
func (tx *Tx) DeleteUpload(ctx context.Context, id string) error {
	return tx.exec(ctx, `DELETE FROM roster_uploads WHERE id = $1`, id)
}

// TrimUploads removes all but the newest uploads of one member of staff.
func (tx *Tx) TrimUploads(ctx context.Context, staffID int64, keep int) error {
	return tx.exec(ctx, `
		DELETE FROM roster_uploads WHERE staff_id = $1 AND id NOT IN (
			SELECT id FROM roster_uploads WHERE staff_id = $1 AND position = 0 ORDER BY created_at DESC LIMIT $2)`,
		staffID, keep)
}
