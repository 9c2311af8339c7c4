package store

import (
	"context"

	"daka/services/domain/model"
)

// StartResults returns the id of a new snapshot, which counts for nothing until a campaign names it.
func (tx *Tx) StartResults(ctx context.Context, campaignID, at int64) (int64, error) {
	return tx.insertID(ctx, `INSERT INTO results (campaign_id, made_at) VALUES ($1, $2) RETURNING id`, campaignID, at)
}

// ResultTable is one period's boards in a snapshot.
type ResultTable struct {
	Slot    string
	Leaders [][2]int64      // id and score, in order
	Holders map[int64]int64 // how many students hold each score
	Schools map[int64]int64 // each school's sum
	// The same by district, division and class, as boardstore.Parts. The leaders are apart, so that a purge can drop them.
	Parts, PartLeaders []byte
}

func resultTableFields(t *ResultTable) []any {
	return []any{&t.Slot, jsonColumn{target: &t.Leaders}, jsonColumn{target: &t.Holders}, jsonColumn{target: &t.Schools}, &t.Parts, &t.PartLeaders}
}

// AddResultTable adds to a snapshot. Of a table that it has, only the parts are replaced.
func (tx *Tx) AddResultTable(ctx context.Context, resultsID int64, t ResultTable) error {
	return tx.exec(ctx, `
		INSERT INTO result_tables (slot, leaders, holders, schools, parts, part_leaders, results_id) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (results_id, slot) DO UPDATE SET parts = excluded.parts, part_leaders = excluded.part_leaders`,
		append(resultTableFields(&t), resultsID)...)
}

// ResultClasses returns a snapshot's classes. It is nil until a snapshot that an older Daka took has been completed.
func (q Queries) ResultClasses(ctx context.Context, resultsID int64) ([]model.ClassSize, error) {
	return one(ctx, q, func(classes *[]model.ClassSize) []any { return []any{jsonColumn{target: classes}} },
		`SELECT classes FROM results WHERE id = $1`, resultsID)
}

// SetResultClasses completes a snapshot.
func (tx *Tx) SetResultClasses(ctx context.Context, resultsID int64, classes []model.ClassSize) error {
	return tx.exec(ctx, `UPDATE results SET classes = $1 WHERE id = $2`, jsonColumn{
		target: append([]model.ClassSize{}, classes...),
	}, resultsID)
}

// ResultTable reads one table of a snapshot.
func (q Queries) ResultTable(ctx context.Context, resultsID int64, slot string) (ResultTable, error) {
	return one(ctx, q, resultTableFields,
		`SELECT slot, leaders, holders, schools, parts, part_leaders FROM result_tables WHERE results_id = $1 AND slot = $2`, resultsID, slot)
}

// PurgeLeaders empties the student boards of a campaign's snapshots. Their counts and school sums stay.
func (tx *Tx) PurgeLeaders(ctx context.Context, campaignID int64) error {
	return tx.exec(ctx, `
		UPDATE result_tables SET leaders = '[]', part_leaders = NULL
		WHERE results_id IN (SELECT id FROM results WHERE campaign_id = $1)`, campaignID)
}
