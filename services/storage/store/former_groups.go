package store

import (
	"context"

	"daka/services/domain/model"
)

// FormerGroups maps each former name of a campaign's districts and divisions to the name that replaced it.
func (q Queries) FormerGroups(ctx context.Context, campaignID int64) (map[model.GroupName]string, error) {
	type row struct {
		model.GroupName
		successor string
	}
	successors := map[model.GroupName]string{}
	return successors, each(ctx, q, func(r *row) []any { return []any{&r.By, &r.Name, &r.successor} }, func(r row) error {
		successors[r.GroupName] = r.successor
		return nil
	}, `SELECT grouped_by, name, successor FROM former_groups WHERE campaign_id = $1`, campaignID)
}

// RedirectGroup records the successor of a district's or division's name. The old name leads there once no group has it any more.
func (tx *Tx) RedirectGroup(ctx context.Context, campaignID int64, former model.GroupName, successor string) error {
	if former.Name == "" || successor == "" || former.Name == successor {
		return nil
	}
	return tx.exec(ctx, `
		INSERT INTO former_groups (campaign_id, grouped_by, name, successor) VALUES ($1, $2, $3, $4)
		ON CONFLICT (campaign_id, grouped_by, name) DO UPDATE SET successor = excluded.successor`,
		campaignID, former.By, former.Name, successor)
}

// DropGroupRedirect removes what RedirectGroup recorded for a former name.
func (tx *Tx) DropGroupRedirect(ctx context.Context, campaignID int64, former model.GroupName) error {
	return tx.exec(ctx, `DELETE FROM former_groups WHERE campaign_id = $1 AND grouped_by = $2 AND name = $3`,
		campaignID, former.By, former.Name)
}
