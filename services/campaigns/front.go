package campaigns

import (
	"cmp"
	"context"
	"errors"

	"daka/services/access"
	"daka/services/input"
	"daka/services/stale"
	"daka/services/store"
)

// FrontForm returns what the front page shows of the settings, for editing.
func FrontForm(c *store.Campaign) stale.Values {
	settings := FormOf(c)
	return stale.Values{"title": settings["title"], "accent": settings["accent"]}
}

// SetFront stores the fields of FrontForm, which an editor may change too.
func (s *Service) SetFront(ctx context.Context, actor access.Actor, campaignID int64, form Form) error {
	if err := actor.RequireOffice(store.Editor, campaignID); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		before, err := tx.LockCampaign(ctx, campaignID)
		if err != nil {
			return err
		}
		var check input.Checker
		after := before
		after.Title, after.Accent = check.Required("title", form["title"], maxTitle), form.accent(&check)
		if err := cmp.Or(stale.Check(ctx, FrontForm(&before)), check.Problems.Err()); err != nil {
			return err
		}
		return errors.Join(tx.UpdateCampaign(ctx, after), s.auditChanges(ctx, tx, actor, &before, &after))
	})
}
