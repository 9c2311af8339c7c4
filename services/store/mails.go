package store

import (
	"context"
	"errors"
	"time"
)

// noticeLife is how long a mail without a link is tried, and kept.
const noticeLife = 72 * time.Hour

// Mail is one message to a member of staff.
type Mail struct {
	ID          int64
	Email       string
	CampaignID  int64
	Role, Place string // that the account was given; empty for a reset
	CreatedAt   int64
	State       DeliveryState
	Failures    int
	Fault       string
	Seed        string // of its link, if it has one
	ExpiresAt   int64  // of its link
}

const selectMails = `
	SELECT m.id, m.email, m.campaign_id, role, place, created_at, state, failures, fault, coalesce(seed, ''), coalesce(expires_at, 0)
	FROM mails m LEFT JOIN links ON links.token_hash = m.link_hash`

func mailFields(m *Mail) []any {
	return []any{&m.ID, &m.Email, &m.CampaignID, &m.Role, &m.Place, &m.CreatedAt, &m.State, &m.Failures, &m.Fault, &m.Seed, &m.ExpiresAt}
}

// QueueMail stores a mail that is due at once, with a link unless linkHash is nil.
// It takes the place of the account's earlier one of that kind.
func (tx *Tx) QueueMail(ctx context.Context, m Mail, linkHash []byte) error {
	return errors.Join(
		tx.exec(ctx, `DELETE FROM mails WHERE email = $1 AND campaign_id = $2 AND role = $3`, m.Email, m.CampaignID, m.Role),
		tx.exec(ctx, `INSERT INTO mails (email, link_hash, campaign_id, role, place, created_at, due_at) VALUES ($1, $2, $3, $4, $5, $6, $6)`,
			m.Email, linkHash, m.CampaignID, m.Role, m.Place, m.CreatedAt))
}

// NextMail returns the mail that has been due longest, or ErrNotFound. Somebody is waiting for a reset, so those go first.
func (q Queries) NextMail(ctx context.Context, now time.Time) (Mail, error) {
	return one(ctx, q, mailFields, selectMails+`
		WHERE state = 'pending' AND due_at <= $1 AND coalesce(expires_at, created_at + $2) > $1
		ORDER BY role <> '', due_at, m.id LIMIT 1`, now.UnixMilli(), noticeLife.Milliseconds())
}

// LeaseMail hides a mail from other senders until a given time. It reports false if another was quicker, or the mail is gone.
func (tx *Tx) LeaseMail(ctx context.Context, id, now, until int64) (bool, error) {
	return tx.affects(ctx, `UPDATE mails SET due_at = $3 WHERE id = $1 AND state = 'pending' AND due_at <= $2`, id, now, until)
}

// SettleMail stores what came of an attempt.
func (tx *Tx) SettleMail(ctx context.Context, m Mail, dueAt int64) error {
	return tx.exec(ctx, `UPDATE mails SET state = $2, failures = $3, fault = $4, due_at = $5 WHERE id = $1`,
		m.ID, m.State, m.Failures, m.Fault, dueAt)
}

// PostponeMails counts a failure for every mail that is due.
func (tx *Tx) PostponeMails(ctx context.Context, fault string, now, until int64) error {
	return tx.exec(ctx, `UPDATE mails SET failures = failures + 1, fault = $1, due_at = $3 WHERE state = 'pending' AND due_at <= $2`,
		fault, now, until)
}

// Mails lists the mails about a campaign, the oldest first.
func (q Queries) Mails(ctx context.Context, campaignID int64) ([]Mail, error) {
	return all(ctx, q, mailFields, selectMails+` WHERE m.campaign_id = $1 ORDER BY m.id`, campaignID)
}
