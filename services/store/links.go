package store

import "context"

// Link lets its holder set the password of one account, once.
type Link struct {
	Email         string // empty for the first administrator, who chooses it
	Administrator bool
	ExpiresAt     int64
	MadeBy        int64 // an account, or 0 for the command line
}

func linkFields(l *Link) []any { return []any{&l.Email, &l.Administrator, &l.ExpiresAt, &l.MadeBy} }

// AddLink stores a link under the hash of its token.
func (tx *Tx) AddLink(ctx context.Context, tokenHash []byte, link Link) error {
	return tx.exec(ctx, `
		INSERT INTO links (token_hash, email, administrator, expires_at, made_by) VALUES ($1, $2, $3, $4, $5)`,
		tokenHash, link.Email, link.Administrator, link.ExpiresAt, link.MadeBy)
}

// Link finds a link that is still valid at now.
func (q Queries) Link(ctx context.Context, tokenHash []byte, now int64) (Link, error) {
	return one(ctx, q, linkFields,
		`SELECT email, administrator, expires_at, made_by FROM links WHERE token_hash = $1 AND expires_at > $2`,
		tokenHash, now)
}

// UseLink removes a link. It reports false if someone else used it first.
func (tx *Tx) UseLink(ctx context.Context, tokenHash []byte) (bool, error) {
	return tx.affects(ctx, `DELETE FROM links WHERE token_hash = $1`, tokenHash)
}

// DropLinks removes every link for an email address.
func (tx *Tx) DropLinks(ctx context.Context, email string) error {
	return tx.exec(ctx, `DELETE FROM links WHERE email = $1`, email)
}
