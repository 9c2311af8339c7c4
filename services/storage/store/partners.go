package store

import (
	"context"
	"time"

	"daka/services/domain/model"
)

// partnerReplyLife is how long a partner may safely retry a call.
const partnerReplyLife = 48 * time.Hour

const partnerColumns = `p.id, p.name, p.reader_scope, p.created_at`

func partnerFields(p *model.Partner) []any {
	return []any{&p.ID, &p.Name, &p.ReaderScope, &p.CreatedAt}
}

// Partner finds a partner by id.
func (q Queries) Partner(ctx context.Context, id int64) (model.Partner, error) {
	return one(ctx, q, partnerFields, `SELECT `+partnerColumns+` FROM partners p WHERE id = $1`, id)
}

// PartnerByReaderScope finds a partner by its ReaderScope.
func (q Queries) PartnerByReaderScope(ctx context.Context, scope string) (model.Partner, error) {
	return one(ctx, q, partnerFields, `SELECT `+partnerColumns+` FROM partners p WHERE reader_scope = $1`, scope)
}

// AddPartner stores a partner, and returns its id.
func (tx *Tx) AddPartner(ctx context.Context, p model.Partner) (int64, error) {
	return tx.insertID(ctx, `INSERT INTO partners (name, reader_scope, created_at) VALUES ($1, $2, $3) RETURNING id`,
		p.Name, p.ReaderScope, p.CreatedAt)
}

// PartnerUses lists the campaigns in which each partner has or had a key, by partner and campaign, the oldest first.
func (q Queries) PartnerUses(ctx context.Context) ([]model.PartnerUse, error) {
	return all(ctx, q, func(u *model.PartnerUse) []any { return append(partnerFields(&u.Partner), &u.CampaignTitle) }, `
		SELECT `+partnerColumns+`, c.title
		FROM (SELECT DISTINCT partner_id, campaign_id FROM partner_keys) k
		JOIN partners p ON p.id = k.partner_id JOIN campaigns c ON c.id = k.campaign_id
		ORDER BY p.id, c.id`)
}

const selectPartnerKeys = `
	SELECT k.id, k.campaign_id, k.ending, k.created_at, k.revoked_at, ` + partnerColumns + `
	FROM partner_keys k JOIN partners p ON p.id = k.partner_id`

func partnerKeyFields(k *model.PartnerKey) []any {
	return append([]any{&k.ID, &k.CampaignID, &k.Ending, &k.CreatedAt, &k.RevokedAt}, partnerFields(&k.Partner)...)
}

// PartnerKeys lists a campaign's keys, the newest first, with revoked keys at the end.
func (q Queries) PartnerKeys(ctx context.Context, campaignID int64) ([]model.PartnerKey, error) {
	return all(ctx, q, partnerKeyFields, selectPartnerKeys+` WHERE campaign_id = $1 ORDER BY revoked_at <> 0, k.id DESC`, campaignID)
}

// WorkingPartnerKey finds a key by its hash, unless it is revoked.
func (q Queries) WorkingPartnerKey(ctx context.Context, hash []byte) (model.PartnerKey, error) {
	return one(ctx, q, partnerKeyFields, selectPartnerKeys+` WHERE hash = $1 AND revoked_at = 0`, hash)
}

// WorkingPartnerKeyByID finds a key by its ID, unless it is revoked.
func (q Queries) WorkingPartnerKeyByID(ctx context.Context, id int64) (model.PartnerKey, error) {
	return one(ctx, q, partnerKeyFields, selectPartnerKeys+` WHERE k.id = $1 AND revoked_at = 0`, id)
}

// AddPartnerKey stores a key.
func (tx *Tx) AddPartnerKey(ctx context.Context, key model.PartnerKey, hash []byte) error {
	return tx.exec(ctx, `INSERT INTO partner_keys (campaign_id, partner_id, hash, ending, created_at) VALUES ($1, $2, $3, $4, $5)`,
		key.CampaignID, key.Partner.ID, hash, key.Ending, key.CreatedAt)
}

// RevokePartnerKey revokes a campaign's key. It returns ErrNotFound unless the key was working.
func (tx *Tx) RevokePartnerKey(ctx context.Context, campaignID, id, at int64) (model.PartnerKey, error) {
	revoked, err := tx.affects(ctx,
		`UPDATE partner_keys SET revoked_at = $1 WHERE campaign_id = $2 AND id = $3 AND revoked_at = 0`, at, campaignID, id)
	if err != nil {
		return model.PartnerKey{}, err
	}
	if !revoked {
		return model.PartnerKey{}, ErrNotFound
	}
	if err := tx.note(ctx, KeyRevoked, id); err != nil {
		return model.PartnerKey{}, err
	}
	return one(ctx, tx.Queries, partnerKeyFields, selectPartnerKeys+` WHERE k.id = $1`, id)
}

// PartnerCall is an API call that carried an idempotency key.
type PartnerCall struct {
	KeyID          int64
	IdempotencyKey string
	RequestHash    []byte
	Reply          string // empty until it is answered
}

// ClaimPartnerCall stores a call unless its idempotency key is taken, and returns the call that has the key.
// The no-op update makes a simultaneous retry wait for the first call, and then see its reply.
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
