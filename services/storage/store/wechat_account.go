package store

import (
	"context"
	"errors"

	"daka/services/domain/model"
)

// weChatAccount returns the site's service account, which is zero if there is none.
func (q Queries) weChatAccount(ctx context.Context) (model.WeChatAccount, error) {
	account, err := one(ctx, q, func(a *model.WeChatAccount) []any {
		return append(partnerFields(&a.Partner), &a.Credentials, &a.TemplateID, &a.Wording, &a.RemindHour, &a.DailyLimit)
	}, `SELECT `+partnerColumns+`, credentials, template_id, wording, remind_hour, daily_limit
		FROM wechat_account JOIN partners p ON p.id = partner_id`)
	if errors.Is(err, ErrNotFound) {
		return model.WeChatAccount{}, nil
	}
	return account, err
}

// SaveWeChatAccount stores the service account, ends any pause of its reminders, and expires every public page.
func (tx *Tx) SaveWeChatAccount(ctx context.Context, a model.WeChatAccount) error {
	if err := tx.exec(ctx, `UPDATE campaigns SET revision = revision + 1`); err != nil {
		return err
	}
	return tx.exec(ctx, `
		INSERT INTO wechat_account (singleton, partner_id, credentials, template_id, wording, remind_hour, daily_limit)
		VALUES (1, $1, $2, $3, $4, $5, $6)
		ON CONFLICT (singleton) DO UPDATE SET credentials = excluded.credentials, template_id = excluded.template_id,
		    wording = excluded.wording, remind_hour = excluded.remind_hour, daily_limit = excluded.daily_limit, paused_until = 0`,
		a.Partner.ID, a.Credentials, a.TemplateID, a.Wording, a.RemindHour, a.DailyLimit)
}

// RemoveWeChatAccount deletes a service account's partner with all that is linked to it, and reports whether it was there.
func (tx *Tx) RemoveWeChatAccount(ctx context.Context, partnerID int64) (bool, error) {
	if err := tx.exec(ctx, `DELETE FROM reader_links WHERE partner_id = $1`, partnerID); err != nil {
		return false, err
	}
	removed, err := tx.affects(ctx, `DELETE FROM partners WHERE id = $1`, partnerID)
	if err != nil || !removed {
		return false, err
	}
	if err := tx.execEach(ctx, nil, `DELETE FROM kept_requests`, `UPDATE campaigns SET revision = revision + 1`); err != nil {
		return false, err
	}
	return true, tx.note(ctx, WeChatRemoved, partnerID)
}

// DropSomeLinksOf deletes a few of a partner's links, and reports whether there were any.
func (tx *Tx) DropSomeLinksOf(ctx context.Context, partnerID int64) (bool, error) {
	return tx.affects(ctx, `DELETE FROM reader_links WHERE id IN (SELECT id FROM reader_links WHERE partner_id = $1 LIMIT 1000)`, partnerID)
}

// CountReaders counts a partner's linked readers, and those of them who want reminders.
func (q Queries) CountReaders(ctx context.Context, partnerID int64) (linked, reminded int64, err error) {
	counts, err := one(ctx, q, intPair, `
		SELECT count(DISTINCT reader_hash), count(DISTINCT CASE WHEN remind THEN reader_hash END) FROM reader_links WHERE partner_id = $1`,
		partnerID)
	return counts[0], counts[1], err
}
