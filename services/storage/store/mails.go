package store

import (
	"context"
	"time"

	"daka/services/domain/model"
)

// linklessMailLife is how long a mail without a link is retried and kept.
const linklessMailLife = 72 * time.Hour

const selectMails = `
	SELECT m.id, m.email, m.campaign_id, role, place, created_at, state, failures, fault, coalesce(seed, ''), coalesce(expires_at, 0)
	FROM mails m LEFT JOIN links ON links.token_hash = m.link_hash`

func mailFields(m *model.Mail) []any {
	return []any{&m.ID, &m.Email, &m.CampaignID, &m.Role, &m.Place, &m.CreatedAt, &m.State, &m.Failures, &m.Fault, &m.Seed, &m.ExpiresAt}
}

// QueueMail stores a mail that is due at once, with a link unless linkHash is nil.
// It replaces any earlier mail to that address about the same campaign and role. A coordinator's also replaces a teacher's.
func (tx *Tx) QueueMail(ctx context.Context, m model.Mail, linkHash []byte) error {
	err := tx.exec(ctx, `
		DELETE FROM mails WHERE email = $1 AND campaign_id = $2 AND (role = $3 OR role = 'teacher' AND $3 = 'coordinator')`,
		m.Email, m.CampaignID, m.Role)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `
		INSERT INTO mails (email, link_hash, campaign_id, role, place, created_at, due_at) VALUES ($1, $2, $3, $4, $5, $6, $6)`,
		m.Email, linkHash, m.CampaignID, m.Role, m.Place, m.CreatedAt)
}

// mailIsWaiting selects the mails that have yet to go out. $1 is the time, and $2 is linklessMailLife.
const mailIsWaiting = ` WHERE state = 'pending' AND coalesce(expires_at, created_at + $2) > $1`

// NextMail returns a mail that is due, or ErrNotFound. Password resets go first for three attempts, because somebody is waiting.
// Mail that failed goes behind the rest, so that a mail which is always refused blocks no other.
func (q Queries) NextMail(ctx context.Context, now time.Time) (model.Mail, error) {
	return one(ctx, q, mailFields, selectMails+mailIsWaiting+` AND due_at <= $1
		ORDER BY role <> '' OR failures >= 3, failures, m.id LIMIT 1`, now.UnixMilli(), linklessMailLife.Milliseconds())
}

// MailBacklog counts the waiting mail of all campaigns.
func (q Queries) MailBacklog(ctx context.Context, now time.Time) (model.MailBacklog, error) {
	return one(ctx, q, func(b *model.MailBacklog) []any { return []any{&b.Waiting, &b.Fault} },
		`SELECT count(*), coalesce(max(fault), '') FROM mails m LEFT JOIN links ON links.token_hash = m.link_hash`+mailIsWaiting,
		now.UnixMilli(), linklessMailLife.Milliseconds())
}

// LeaseMail hides a mail from other senders until a given time. It reports false if another was quicker, or the mail is gone.
func (tx *Tx) LeaseMail(ctx context.Context, id, now, until int64) (bool, error) {
	return tx.affects(ctx, `UPDATE mails SET due_at = $3 WHERE id = $1 AND state = 'pending' AND due_at <= $2`, id, now, until)
}

// SettleMail stores the outcome of an attempt to send a mail.
func (tx *Tx) SettleMail(ctx context.Context, m model.Mail, dueAt int64) error {
	return tx.exec(ctx, `UPDATE mails SET state = $2, failures = $3, fault = $4, due_at = $5 WHERE id = $1`,
		m.ID, m.State, m.Failures, m.Fault, dueAt)
}

// PostponeMails makes every queued mail wait at least until a given time, and notes why.
func (tx *Tx) PostponeMails(ctx context.Context, fault string, until int64) error {
	return tx.exec(ctx, `UPDATE mails SET fault = $1, due_at = $2 WHERE state = 'pending' AND due_at < $2`, fault, until)
}

// Mails lists the mails about a campaign, the oldest first.
func (q Queries) Mails(ctx context.Context, campaignID int64) ([]model.Mail, error) {
	return all(ctx, q, mailFields, selectMails+` WHERE m.campaign_id = $1 ORDER BY m.id`, campaignID)
}

// CorrectMailPlace changes the place in the mail to an address about a campaign and role.
func (tx *Tx) CorrectMailPlace(ctx context.Context, m model.Mail) error {
	return tx.exec(ctx, `UPDATE mails SET place = $4 WHERE email = $1 AND campaign_id = $2 AND role = $3`,
		m.Email, m.CampaignID, m.Role, m.Place)
}

// RefusedInvitations lists the staff of a scope's schools who have no password, and whose latest mail, about that campaign, was given up.
func (q Queries) RefusedInvitations(ctx context.Context, scope model.Scope) ([]model.RefusedInvitation, error) {
	return all(ctx, q, func(r *model.RefusedInvitation) []any {
		return []any{&r.SchoolID, &r.School, &r.Email, &r.Teacher, &r.Fault}
	}, `
		SELECT DISTINCT schools.id, schools.name, m.email, g.class_id IS NOT NULL, m.fault
		FROM mails m JOIN staff ON staff.email = m.email JOIN grants g ON g.staff_id = staff.id JOIN schools ON schools.id = g.school_id
		WHERE m.state = 'failed' AND m.id = (SELECT max(id) FROM mails WHERE email = m.email) AND staff.password_hash = ''
		  AND m.campaign_id = $1 AND schools.campaign_id = $1 AND (schools.id = $2 OR $2 = 0)
		ORDER BY schools.id, m.email`, scope.CampaignID, scope.SchoolID)
}
