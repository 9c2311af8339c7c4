package store

import (
	"context"

	"daka/services/domain/model"
)

// Assignments returns the accounts' campaign roles, by account ID.
func (q Queries) Assignments(ctx context.Context, accounts ...model.Staff) (map[int64][]model.RoleAssignment, error) {
	assignments, err := all(ctx, q, func(a *model.RoleAssignment) []any {
		return []any{&a.StaffID, &a.CampaignID, &a.CampaignSlug, &a.CampaignTitle, &a.Role, &a.District}
	}, `SELECT staff_id, campaign_id, slug, title, office, district FROM duties JOIN campaigns ON campaigns.id = campaign_id
		WHERE staff_id`+q.dialect.in("$1")+` ORDER BY staff_id, campaign_id`, q.dialect.list(idsOfStaff(accounts)))
	if err != nil {
		return nil, err
	}
	return groupSorted(assignments, func(a model.RoleAssignment) int64 { return a.StaffID }), nil
}

// StaffWithCampaignRole lists a campaign's editors and observers.
func (q Queries) StaffWithCampaignRole(ctx context.Context, campaignID int64) ([]model.Staff, error) {
	return all(ctx, q, staffFields,
		`SELECT `+staffColumns+` FROM staff WHERE id IN (SELECT staff_id FROM duties WHERE campaign_id = $1) ORDER BY email`, campaignID)
}

// AssignRole gives an account a campaign role.
func (tx *Tx) AssignRole(ctx context.Context, a model.RoleAssignment) error {
	return tx.exec(ctx, `INSERT INTO duties (staff_id, campaign_id, office, district) VALUES ($1, $2, $3, $4)`,
		a.StaffID, a.CampaignID, a.Role, a.District)
}

// UnassignRole takes away an account's campaign role.
func (tx *Tx) UnassignRole(ctx context.Context, staffID, campaignID int64) error {
	return tx.exec(ctx, `DELETE FROM duties WHERE staff_id = $1 AND campaign_id = $2`, staffID, campaignID)
}

// FollowDistrict points a district's observers, notices and granted days to its new name.
func (tx *Tx) FollowDistrict(ctx context.Context, campaignID int64, district, name string) error {
	return tx.execEach(ctx, []any{campaignID, district, name},
		`UPDATE duties SET district = $3 WHERE campaign_id = $1 AND district = $2`,
		`UPDATE day_grants SET district = $3 WHERE campaign_id = $1 AND district = $2`,
		`UPDATE notices SET district = $3 WHERE campaign_id = $1 AND district = $2`)
}
