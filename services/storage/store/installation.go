package store

import (
	"context"

	"daka/services/domain/model"
)

// Installation returns the installation, or ErrNotFound until one is stored.
func (q Queries) Installation(ctx context.Context) (model.Installation, error) {
	return one(ctx, q, func(i *model.Installation) []any { return []any{&i.ID, &i.Fingerprint, &i.BaseURL} },
		`SELECT id, fingerprint, base_url FROM installation`)
}

// Install stores the installation, unless another process did so first.
func (tx *Tx) Install(ctx context.Context, id string, fingerprint []byte) error {
	return tx.exec(ctx, `
		INSERT INTO installation (singleton, id, fingerprint) VALUES (1, $1, $2)
		ON CONFLICT DO NOTHING`, id, fingerprint)
}

// SetBaseURL remembers the site's address, so that commands can print links to it.
func (tx *Tx) SetBaseURL(ctx context.Context, address string) error {
	return tx.exec(ctx, `UPDATE installation SET base_url = $1`, address)
}
