package store

import (
	"context"
	"time"
)

// partnerReplyLife is how long a partner may safely retry a call.
const partnerReplyLife = 48 * time.Hour

// PartnerKey lets another organisation's app act on one campaign.
type PartnerKey struct {
	ID         int64
	CampaignID int64
	Name       string
	Ending     string
	CreatedAt  int64
	RevokedAt  int64 // 0 while it works
}

const partnerKeyColumns = `id, campaign_id, name, ending, created_at, revoked_at`

func partnerKeyFields(k *PartnerKey) []any {
	return []any{&k.ID, &k.CampaignID, &k.Name, &k.Ending, &k.CreatedAt, &k.RevokedAt}
}

// PartnerKeys lists a campaign's keys: those that work first, and then the newest first.
func (q Queries) PartnerKeys(ctx context.Context, campaignID int64) ([]PartnerKey, error) {
	return all(ctx, q, partnerKeyFields,
		`SELECT `+partnerKeyColumns+` FROM partner_keys WHERE campaign_id = $1 ORDER BY revoked_at <> 0, id DESC`, campaignID)
}

// WorkingPartnerKey finds a key that hasn't been revoked.
func (q Queries) WorkingPartnerKey(ctx context.Context, hash []byte) (PartnerKey, error) {
	return one(ctx, q, partnerKeyFields, `SELECT `+partnerKeyColumns+` FROM partner_keys WHERE hash = $1 AND revoked_at = 0`, hash)
}

// WorkingPartnerKeyByID is WorkingPartnerKey by id.
func (q Queries) WorkingPartnerKeyByID(ctx context.Context, id int64) (PartnerKey, error) {
	return one(ctx, q, partnerKeyFields, `SELECT `+partnerKeyColumns+` FROM partner_keys WHERE id = $1 AND revoked_at = 0`, id)
}

// AddPartnerKey stores a key. It returns ErrDuplicate if a working key of the campaign has its name.
func (tx *Tx) AddPartnerKey(ctx context.Context, key PartnerKey, hash []byte) error {
	_, err := tx.insertID(ctx, `
		INSERT INTO partner_keys (campaign_id, name, hash, ending, created_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT DO NOTHING RETURNING id`, key.CampaignID, key.Name, hash, key.Ending, key.CreatedAt)
	return err
}

// RevokePartnerKey revokes a campaign's key. It returns ErrNotFound unless the key was working.
func (tx *Tx) RevokePartnerKey(ctx context.Context, campaignID, id, at int64) (PartnerKey, error) {
	return one(ctx, tx.Queries, partnerKeyFields, `
		UPDATE partner_keys SET revoked_at = $1 WHERE campaign_id = $2 AND id = $3 AND revoked_at = 0
		RETURNING `+partnerKeyColumns, at, campaignID, id)
}

// PartnerCall is a call that bore an idempotency key.
type PartnerCall struct {
	KeyID          int64
	IdempotencyKey string
	RequestHash    []byte
	Reply          string // empty until it is answered
}

// ClaimPartnerCall stores a call unless its idempotency key is taken, and returns the call that has it.
// The idle update makes a simultaneous retry wait for the first call, and then see its reply.
func (tx *Tx) ClaimPartnerCall(ctx context.Context, call PartnerCall, at int64) (PartnerCall, error) {
	fields := func(c *PartnerCall) []any { return []any{&c.KeyID, &c.IdempotencyKey, &c.RequestHash, &c.Reply} }
	return one(ctx, tx.Queries, fields, `
		INSERT INTO partner_replies (key_id, idempotency_key, request_hash, created_at, reply) VALUES ($1, $2, $3, $4, '')
		ON CONFLICT (key_id, idempotency_key) DO UPDATE SET reply = partner_replies.reply
		RETURNING key_id, idempotency_key, request_hash, reply`, call.KeyID, call.IdempotencyKey, call.RequestHash, at)
}

// AnswerPartnerCall stores the reply of a claimed call.
func (tx *Tx) AnswerPartnerCall(ctx context.Context, call PartnerCall) error {
	return tx.exec(ctx, `UPDATE partner_replies SET reply = $1 WHERE key_id = $2 AND idempotency_key = $3`,
		call.Reply, call.KeyID, call.IdempotencyKey)
}

// StudentsByNumber finds a school's students by number, whatever its case and spaces.
func (q Queries) StudentsByNumber(ctx context.Context, schoolID int64, number string) ([]Student, error) {
	return all(ctx, q, studentFields,
		selectStudents+` WHERE s.school_id = $1 AND lower(replace(s.number, ' ', '')) = lower(replace($2, ' ', ''))`,
		schoolID, number)
}
