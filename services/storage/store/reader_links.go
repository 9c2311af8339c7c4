package store

import (
	"context"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

const selectReaderLinks = `
	SELECT l.id, l.child_id, partner_id, (SELECT name FROM partners WHERE id = partner_id), reader_hash, linked_at, remind, sealed_reader,
	       coalesce(l.admission_id, 0), reminded_on, reminding_since, unreached
	FROM reader_links l`

func readerLinkFields(l *model.ReaderLink) []any {
	return []any{
		&l.ID, &l.ChildID, &l.PartnerID, &l.PartnerName, &l.ReaderHash, &l.LinkedAt, &l.Remind, &l.EncryptedReader, &l.AdmissionID,
		intColumn(&l.RemindedOn), &l.RemindingSince, &l.Unreached,
	}
}

// LinksOfReader lists one reader's links, the oldest first.
func (q Queries) LinksOfReader(ctx context.Context, readerHash []byte) ([]model.ReaderLink, error) {
	return all(ctx, q, readerLinkFields, selectReaderLinks+` WHERE reader_hash = $1 ORDER BY id`, readerHash)
}

// LinksOfChild lists one child's links, the oldest first.
func (q Queries) LinksOfChild(ctx context.Context, childID int64) ([]model.ReaderLink, error) {
	return all(ctx, q, readerLinkFields, selectReaderLinks+` WHERE child_id IN `+sameChild+` ORDER BY id`, childID)
}

// SaveReaderLink adds a link, or stores its choice of reminders.
func (tx *Tx) SaveReaderLink(ctx context.Context, l model.ReaderLink) error {
	return tx.exec(ctx, `
		INSERT INTO reader_links (child_id, partner_id, reader_hash, linked_at, remind, sealed_reader, admission_id)
		VALUES ($1, $2, $3, $4, $5, $6, nullif(CAST($7 AS BIGINT), 0))
		ON CONFLICT (reader_hash, child_id) DO UPDATE SET remind = excluded.remind, sealed_reader = excluded.sealed_reader`,
		l.ChildID, l.PartnerID, l.ReaderHash, l.LinkedAt, l.Remind, l.EncryptedReader, l.AdmissionID)
}

// SetReminder stores a link's choice of reminders. Unlike SaveReaderLink, it never brings a deleted link back.
func (tx *Tx) SetReminder(ctx context.Context, l model.ReaderLink) error {
	if !l.Remind {
		return tx.runNoted(ctx, ReminderStopped, l.ID)
	}
	return tx.exec(ctx, `UPDATE reader_links SET remind = $2, sealed_reader = $3 WHERE id = $1`, l.ID, l.Remind, l.EncryptedReader)
}

// CompleteReminders stores a reader's encrypted ID in each of their links that wants reminders and lacks the ID.
func (tx *Tx) CompleteReminders(ctx context.Context, readerHash, encryptedReader []byte) error {
	return tx.exec(ctx, `UPDATE reader_links SET sealed_reader = $2 WHERE reader_hash = $1 AND remind AND sealed_reader IS NULL`,
		readerHash, encryptedReader)
}

// DropReaderLink removes one link.
func (tx *Tx) DropReaderLink(ctx context.Context, id int64) error {
	return tx.runNoted(ctx, ReaderUnlinked, id)
}

// DropReaderLinks removes every link of a student's child.
func (tx *Tx) DropReaderLinks(ctx context.Context, studentID int64) error {
	if err := tx.noteChild(ctx, ChildUnlinked, studentID); err != nil {
		return err
	}
	return tx.execForChild(ctx, studentID, `DELETE FROM reader_links WHERE child_id IN `+sameChild)
}

// CROSS JOIN tells SQLite to start from the links. A granted day is an attempt too.
var selectLinksToRemind = selectReaderLinks + ` CROSS JOIN students s
	WHERE s.child_id = l.child_id AND s.campaign_id = $1 AND s.consented_at <> 0 AND NOT s.disqualified
	  AND partner_id = $3 AND reader_hash > $4 AND sealed_reader IS NOT NULL AND NOT ` + hasAttempt("$2", "TRUE")

// LinksToRemind lists, by hash, the links of a partner whose child takes part in a campaign and hasn't checked in on a day.
func (q Queries) LinksToRemind(
	ctx context.Context, campaignID int64, day civil.Day, partnerID int64, afterHash []byte, limit int,
) ([]model.ReaderLink, error) {
	return all(ctx, q, readerLinkFields, selectLinksToRemind+` ORDER BY reader_hash LIMIT $5`,
		campaignID, int64(day), partnerID, afterHash, limit)
}

// UseTicket marks a reader's one-time link as used, and reports whether this was its first use.
func (tx *Tx) UseTicket(ctx context.Context, hash []byte, expiresAt int64) (bool, error) {
	return tx.affects(ctx, `INSERT INTO used_tickets (hash, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING`, hash, expiresAt)
}
