package store

import (
	"context"

	"daka/services/domain/model"
)

const selectBulletins = `SELECT id, period, editions, withdrawn, withdrawn_editions, outdated, accepted FROM bulletins`

func bulletinFields(b *model.BulletinState) []any {
	return []any{&b.ID, &b.Period, &b.Editions, &b.Withdrawn, &b.WithdrawnEditions, &b.Outdated, &b.Accepted}
}

// Bulletins returns the state of a campaign's bulletins, by period.
func (q Queries) Bulletins(ctx context.Context, campaignID int64) (map[string]model.BulletinState, error) {
	states := map[string]model.BulletinState{}
	return states, each(ctx, q, bulletinFields, func(b model.BulletinState) error {
		states[b.Period] = b
		return nil
	}, selectBulletins+` WHERE campaign_id = $1`, campaignID)
}

// BulletinEditions lists the editions that a state counts as readable, the oldest first.
func (q Queries) BulletinEditions(ctx context.Context, of model.BulletinState) ([]model.BulletinEdition, error) {
	return all(ctx, q, func(e *model.BulletinEdition) []any { return []any{&e.Number, &e.PublishedAt, &e.Content} }, `
		SELECT number, published_at, content FROM bulletin_editions
		WHERE bulletin_id = $1 AND number > $2 AND number <= $3 ORDER BY number`, of.ID, of.WithdrawnEditions, of.Editions)
}

// LockBulletin returns the state of a bulletin that is about to change. It locks the campaign, and outdates its bulletins' pages.
func (tx *Tx) LockBulletin(ctx context.Context, campaignID int64, period string) (model.BulletinState, error) {
	if err := tx.Edited(ctx, campaignID, Edit{bulletins: true}); err != nil {
		return model.BulletinState{}, err
	}
	err := tx.exec(ctx, `INSERT INTO bulletins (campaign_id, period) VALUES ($1, $2) ON CONFLICT DO NOTHING`, campaignID, period)
	if err != nil {
		return model.BulletinState{}, err
	}
	return one(ctx, tx.Queries, bulletinFields, selectBulletins+` WHERE campaign_id = $1 AND period = $2`, campaignID, period)
}

// AddBulletinEdition makes an edition the latest of a locked bulletin.
func (tx *Tx) AddBulletinEdition(ctx context.Context, bulletinID int64, e model.BulletinEdition) error {
	err := tx.exec(ctx, `INSERT INTO bulletin_editions (bulletin_id, number, published_at, content) VALUES ($1, $2, $3, $4)`,
		bulletinID, e.Number, e.PublishedAt, e.Content)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE bulletins SET editions = $1, withdrawn = FALSE, outdated = FALSE, accepted = '' WHERE id = $2`,
		e.Number, bulletinID)
}

// WithdrawBulletin withdraws a bulletin with all its editions, and reports whether it wasn't withdrawn before.
func (tx *Tx) WithdrawBulletin(ctx context.Context, campaignID int64, period string) (bool, error) {
	state, err := tx.LockBulletin(ctx, campaignID, period)
	if err != nil || state.Withdrawn {
		return false, err
	}
	if err := tx.exec(ctx, `UPDATE bulletins SET withdrawn = TRUE, withdrawn_editions = editions WHERE id = $1`, state.ID); err != nil {
		return false, err
	}
	return true, tx.noteInCampaign(ctx, BulletinWithdrawn, campaignID, NoteSubject{Period: period})
}

// AcceptBulletin notes that a locked bulletin stays as it is, although its figures now have the given digest.
func (tx *Tx) AcceptBulletin(ctx context.Context, bulletinID int64, digest string) error {
	return tx.exec(ctx, `UPDATE bulletins SET outdated = FALSE, accepted = $1 WHERE id = $2`, digest, bulletinID)
}

// MarkBulletinOutdated sets Outdated, unless an editor has dealt with the bulletin since its state was read.
func (tx *Tx) MarkBulletinOutdated(ctx context.Context, read model.BulletinState, outdated bool) error {
	return tx.exec(ctx, `UPDATE bulletins SET outdated = $1 WHERE id = $2 AND editions = $3 AND accepted = $4 AND NOT withdrawn`,
		outdated, read.ID, read.Editions, read.Accepted)
}
