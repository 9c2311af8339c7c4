package store

import "context"

// Office is a role in a campaign that sees no child. The values are stored.
type Office string

// The offices.
const (
	Editor   Office = "editor"
	Observer Office = "observer"
)

// Duty is one account's office in one campaign.
type Duty struct {
	StaffID, CampaignID         int64
	CampaignSlug, CampaignTitle string
	Office                      Office
	District                    string // an observer's
}

// Duties returns the duties of each of the accounts.
func (q Queries) Duties(ctx context.Context, accounts ...Staff) (map[int64][]Duty, error) {
	duties, err := all(ctx, q, func(d *Duty) []any {
		return []any{&d.StaffID, &d.CampaignID, &d.CampaignSlug, &d.CampaignTitle, &d.Office, &d.District}
	}, `SELECT staff_id, campaign_id, slug, title, office, district FROM duties JOIN campaigns ON campaigns.id = campaign_id
		WHERE staff_id`+q.dialect.in("$1")+` ORDER BY staff_id, campaign_id`, q.dialect.list(idsOfStaff(accounts)))
	return runs(duties, func(d Duty) int64 { return d.StaffID }), err
}

// StaffOnDuty lists the accounts that have a duty in a campaign.
func (q Queries) StaffOnDuty(ctx context.Context, campaignID int64) ([]Staff, error) {
	return all(ctx, q, staffFields,
		`SELECT `+staffColumns+` FROM staff WHERE id IN (SELECT staff_id FROM duties WHERE campaign_id = $1) ORDER BY email`, campaignID)
}

// AddDuty stores a duty.
func (tx *Tx) AddDuty(ctx context.Context, d Duty) error {
	return tx.exec(ctx, `INSERT INTO duties (staff_id, campaign_id, office, district) VALUES ($1, $2, $3, $4)`,
		d.StaffID, d.CampaignID, d.Office, d.District)
}

// DropDuty takes an account's duty in a campaign.
func (tx *Tx) DropDuty(ctx context.Context, staffID, campaignID int64) error {
	return tx.exec(ctx, `DELETE FROM duties WHERE staff_id = $1 AND campaign_id = $2`, staffID, campaignID)
}

// RenameObserved lets a district's observers follow its new name.
func (tx *Tx) RenameObserved(ctx context.Context, campaignID int64, district, name string) error {
	return tx.exec(ctx, `UPDATE duties SET district = $3 WHERE campaign_id = $1 AND district = $2`, campaignID, district, name)
}
