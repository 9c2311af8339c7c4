package store

import (
	"context"

	"daka/services/domain/model"
)

// Assignments returns the duties of each of the accounts.
func (q Queries) Assignments(ctx context.Context, accounts ...model.Staff) (map[int64][]model.RoleAssignment, error) {
	assignments, err := all(ctx, q, func(d *model.RoleAssignment) []any {
		return []any{&d.StaffID, &d.CampaignID, &d.CampaignSlug, &d.CampaignTitle, &d.Role, &d.District}
	}, `SELECT staff_id, campaign_id, slug, title, office, district FROM duties JOIN campaigns ON campaigns.id = campaign_id
		WHERE staff_id`+q.dialect.in("$1")+` ORDER BY staff_id, campaign_id`, q.dialect.list(idsOfStaff(accounts)))
	return runs(assignments, func(d model.RoleAssignment) int64 { return d.StaffID }), err
}

// StaffWithCampaignRole lists the accounts that have a duty in a campaign.
func (q Queries) StaffWithCampaignRole(ctx context.Context, campaignID int64) ([]model.Staff, error) {
	return all(ctx, q, staffFields,
		`SELECT `+staffColumns+` FROM staff WHERE id IN (SELECT staff_id FROM duties WHERE campaign_id = $1) ORDER BY email`, campaignID)
}

// AssignRole stores a duty.
func (tx *Tx) AssignRole(ctx context.Context, d model.RoleAssignment) error {
	return tx.exec(ctx, `INSERT INTO duties (staff_id, campaign_id, office, district) VALUES ($1, $2, $3, $4)`,
		d.StaffID, d.CampaignID, d.Role, d.District)
}

// UnassignRole takes an account's duty in a campaign.
func (tx *Tx) UnassignRole(ctx context.Context, staffID, campaignID int64) error {
	return tx.exec(ctx, `DELETE FROM duties WHERE staff_id = $1 AND campaign_id = $2`, staffID, campaignID)
}

// RenameObserved lets a district's observers follow its new name.
func (tx *Tx) RenameObserved(ctx context.Context, campaignID int64, district, name string) error {
	return tx.exec(ctx, `UPDATE duties SET district = $3 WHERE campaign_id = $1 AND district = $2`, campaignID, district, name)
}
