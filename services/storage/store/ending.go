package store

import (
	"context"

	"daka/services/domain/model"
)

const endingColumns = `appeal_until, finish_days, results_id, final_at, purged_at, finish_rounds_down,
	certified_divisions, certified_awards, certified_districts`

func endingFields(e *model.Ending) []any {
	return []any{
		&e.AppealUntil, &e.FinishDays, &e.ResultsID, &e.FinalAt, &e.PurgedAt, &e.RoundsDown, &e.CertifiedDivisions, &e.CertifiedAwards,
		jsonColumn{target: &e.CertifiedDistricts},
	}
}

// SaveEnding stores how far a campaign has been closed.
func (tx *Tx) SaveEnding(ctx context.Context, c model.Campaign) error {
	return tx.exec(ctx, `UPDATE campaigns SET (`+endingColumns+`) = ($1, $2, $3, $4, $5, $6, $7, $8, $9) WHERE id = $10`,
		append(endingFields(&c.Ending), c.ID)...)
}

// PurgeStudents deletes up to limit of a campaign's students, with all their data.
func (tx *Tx) PurgeStudents(ctx context.Context, campaignID int64, limit int) error {
	return tx.deleteStudents(ctx, `id IN (SELECT id FROM students WHERE campaign_id = $1 ORDER BY id LIMIT $2)`, campaignID, limit)
}

// HasStudents reports whether anyone is on a campaign's roster.
func (q Queries) HasStudents(ctx context.Context, campaignID int64) (bool, error) {
	return one(ctx, q, singleColumn[bool], `SELECT EXISTS (SELECT 1 FROM students WHERE campaign_id = $1)`, campaignID)
}
