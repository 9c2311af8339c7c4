package store

import "context"

// HasEntries reports whether a campaign's ledger holds anything.
func (q Queries) HasEntries(ctx context.Context, campaignID int64) (bool, error) {
	return one(ctx, q, singleColumn[bool], `SELECT EXISTS (SELECT 1 FROM entries WHERE campaign_id = $1)`, campaignID)
}

// DeleteCampaign removes a campaign with all that belongs to it, in one transaction.
func (tx *Tx) DeleteCampaign(ctx context.Context, id int64) error {
	if err := tx.BeginDeletion(ctx, id); err != nil {
		return err
	}
	return tx.EndDeletion(ctx, id)
}

// BeginDeletion frees a campaign's slug, and removes all that could still let somebody in or send something out.
func (tx *Tx) BeginDeletion(ctx context.Context, id int64) error {
	if err := tx.noteCampaign(ctx, CampaignDeleted, id); err != nil {
		return err
	}
	err := tx.execEach(ctx, []any{id},
		// No slug may start with a tilde. As a draft, the campaign stays out of its children's lists.
		`UPDATE campaigns SET deleting = TRUE, draft = TRUE, slug = '~' || CAST(id AS TEXT), revision = revision + 1 WHERE id = $1`,
		// Its copies still share children with its source. Without a source they keep the ID, which says that they are copies.
		`UPDATE campaigns SET copied_from = (SELECT copied_from FROM campaigns WHERE id = $1), revision = revision + 1
		 WHERE copied_from = $1 AND EXISTS (SELECT 1 FROM campaigns WHERE id = $1 AND copied_from <> 0)`,
		`DELETE FROM join_requests WHERE campaign_id = $1`,
		`DELETE FROM imports WHERE campaign_id = $1`,
		`DELETE FROM webhook_endpoints WHERE campaign_id = $1`,
		`DELETE FROM partner_keys WHERE campaign_id = $1`,
		`DELETE FROM mails WHERE campaign_id = $1`,
		`DELETE FROM duties WHERE campaign_id = $1`,
		`DELETE FROM grants WHERE school_id IN (SELECT id FROM schools WHERE campaign_id = $1)`,
		// An invitation stays good for somebody who has a role elsewhere, such as in a copy.
		`UPDATE links SET campaign_id = 0 WHERE campaign_id = $1 AND email IN (
		 SELECT email FROM staff WHERE administrator OR id IN (SELECT staff_id FROM grants UNION SELECT staff_id FROM duties))`,
		`DELETE FROM links WHERE campaign_id = $1`,
	)
	if err != nil {
		return err
	}
	// Invitees who had no other role are gone now, and their numbers go too. A link to become an administrator still needs its login.
	return tx.exec(ctx, releaseNumbers+` AND email NOT IN (SELECT email FROM links WHERE administrator)`)
}

// EndDeletion removes whatever is left of a campaign. A table must refer to campaigns with ON DELETE CASCADE, directly or
// through another, or else be listed here.
func (tx *Tx) EndDeletion(ctx context.Context, id int64) error {
	if err := tx.deleteStudents(ctx, `campaign_id = $1`, id); err != nil {
		return err
	}
	return tx.execEach(ctx, []any{id},
		`DELETE FROM campaigns WHERE id = $1`,
		`DELETE FROM changes WHERE campaign_id = $1`,
		`DELETE FROM audit_log WHERE campaign_id = $1`,
	)
}
