package store

import (
	"context"

	"daka/services/domain/model"
)

const linkColumns = `email, administrator, expires_at, made_by, seed, campaign_id`

func linkFields(l *model.PasswordLink) []any {
	return []any{&l.Login, &l.Administrator, &l.ExpiresAt, &l.MadeBy, &l.Seed, &l.CampaignID}
}

// AddPasswordLink stores a password link under the hash of its token. If the link exists, the later expiry wins.
func (tx *Tx) AddPasswordLink(ctx context.Context, tokenHash []byte, link model.PasswordLink) error {
	return tx.exec(ctx, `
		INSERT INTO links (`+linkColumns+`, token_hash) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (token_hash) DO UPDATE SET expires_at = excluded.expires_at WHERE links.expires_at < excluded.expires_at`,
		append(linkFields(&link), tokenHash)...)
}

// PasswordLink finds a link that is still valid at now.
func (q Queries) PasswordLink(ctx context.Context, tokenHash []byte, now int64) (model.PasswordLink, error) {
	return one(ctx, q, linkFields, `SELECT `+linkColumns+` FROM links WHERE token_hash = $1 AND expires_at > $2`, tokenHash, now)
}

// LaunchLinks lists the links of a campaign's launch that are still valid at now.
func (q Queries) LaunchLinks(ctx context.Context, campaignID, now int64) ([]model.PasswordLink, error) {
	return all(ctx, q, linkFields, `SELECT `+linkColumns+` FROM links WHERE campaign_id = $1 AND expires_at > $2 ORDER BY seed`,
		campaignID, now)
}

// ExtendLaunchLinks makes the links that LaunchLinks lists last at least until a time.
func (tx *Tx) ExtendLaunchLinks(ctx context.Context, campaignID, now, until int64) error {
	return tx.exec(ctx, `UPDATE links SET expires_at = $3 WHERE campaign_id = $1 AND expires_at > $2 AND expires_at < $3`,
		campaignID, now, until)
}

// UsePasswordLink removes a link. It reports false if someone else used it first.
func (tx *Tx) UsePasswordLink(ctx context.Context, tokenHash []byte) (bool, error) {
	return tx.deleteNoted(ctx, LinkEnded, `token_hash = $1`, tokenHash)
}

// DropPasswordLinks removes every link for a login.
func (tx *Tx) DropPasswordLinks(ctx context.Context, email string) error {
	return tx.dropNoted(ctx, LinkEnded, `email = $1`, email)
}

// PasswordLinksFor lists the links for a login, expired or not.
func (q Queries) PasswordLinksFor(ctx context.Context, email string) ([]model.PasswordLink, error) {
	return all(ctx, q, linkFields, `SELECT `+linkColumns+` FROM links WHERE email = $1`, email)
}

// DropPasswordLinksBy removes the links that one account made for a login.
func (tx *Tx) DropPasswordLinksBy(ctx context.Context, email string, maker int64) error {
	return tx.dropNoted(ctx, LinkEnded, `email = $1 AND made_by = $2`, email, maker)
}
