package store

import (
	"context"
	"time"

	"daka/services/domain/scoring"
)

// holdLife is longer than any day, so a hold of this age has met its midnight.
const holdLife = 26 * time.Hour

// Hold says which boards a class's held figures belong to. Boards with another basis ignore them.
type Hold struct {
	CampaignID int64
	Basis      string
}

// HeldFigures is what a public board shows of one class in one period.
type HeldFigures struct {
	ClassID  int64
	Period   string
	Enrolled int64
	Vacant   int64 // the places that a lock keeps beyond Enrolled
	NotDue   int64 // the days of those places that came before an arrival
	Sum      scoring.Sum
}

// HeldClasses returns the figures that are held for one period.
func (q Queries) HeldClasses(ctx context.Context, hold Hold, period string) ([]HeldFigures, error) {
	return all(ctx, q, func(f *HeldFigures) []any {
		return []any{&f.ClassID, &f.Period, &f.Enrolled, &f.Vacant, &f.NotDue, &f.Sum.Credits, &f.Sum.Days}
	},
		`SELECT class_id, period, enrolled, vacant, not_due, credits, days FROM held_classes
		WHERE campaign_id = $1 AND period = $2 AND basis = $3`,
		hold.CampaignID, period, hold.Basis)
}

// UnheldClass returns the ID of a school's class. It returns ErrNotFound if the class doesn't exist, or is held already.
func (q Queries) UnheldClass(ctx context.Context, hold Hold, schoolID int64, label string) (int64, error) {
	return one(ctx, q, singleColumn[int64], `
		SELECT id FROM classes
		WHERE school_id = $1 AND label = $2 AND NOT EXISTS (SELECT 1 FROM held_classes WHERE class_id = classes.id AND basis = $3)`,
		schoolID, label, hold.Basis)
}

// HoldClass stores one class's figures, in place of any that an earlier hold left.
func (tx *Tx) HoldClass(ctx context.Context, hold Hold, classID, at int64, periods []HeldFigures) error {
	if err := tx.exec(ctx, `DELETE FROM held_classes WHERE class_id = $1`, classID); err != nil {
		return err
	}
	const insert = `INSERT INTO held_classes (class_id, period, campaign_id, basis, held_at, enrolled, vacant, not_due, credits, days)`
	return insertAll(ctx, tx, insert, periods,
		func(f HeldFigures) []any {
			return []any{classID, f.Period, hold.CampaignID, hold.Basis, at, f.Enrolled, f.Vacant, f.NotDue, f.Sum.Credits, f.Sum.Days}
		})
}

// ReleaseClasses ends a campaign's holds, so that an import of check-ins shows at once.
func (tx *Tx) ReleaseClasses(ctx context.Context, campaignID int64) error {
	return tx.exec(ctx, `DELETE FROM held_classes WHERE campaign_id = $1`, campaignID)
}
