package store

import (
	"context"

	"daka/services/domain/model"
)

// StartResults returns the ID of a new, empty set of results. It has no effect until a campaign's ResultsID names it.
func (tx *Tx) StartResults(ctx context.Context, campaignID, at int64) (int64, error) {
	return tx.insertID(ctx, `INSERT INTO results (campaign_id, made_at) VALUES ($1, $2) RETURNING id`, campaignID, at)
}

// ResultTable is one period's boards in a set of results.
type ResultTable struct {
	Slot    string          // names the period
	Leaders [][2]int64      // id and score, in order
	Holders map[int64]int64 // how many students hold each score
	Schools map[int64]int64 // each school's sum
	// Parts has the same figures by district, division and class, as boardstore.Parts. PartLeaders is separate, so that a purge can drop it.
	Parts, PartLeaders []byte
}

func resultTableFields(t *ResultTable) []any {
	return []any{
		&t.Slot, jsonColumn{target: &t.Leaders}, jsonColumn{target: &t.Holders}, jsonColumn{target: &t.Schools}, &t.Parts, &t.PartLeaders,
	}
}

// AddResultTable adds a table to a set of results. If the table exists, only its parts are replaced.
func (tx *Tx) AddResultTable(ctx context.Context, resultsID int64, t ResultTable) error {
	return tx.exec(ctx, `
		INSERT INTO result_tables (slot, leaders, holders, schools, parts, part_leaders, results_id) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (results_id, slot) DO UPDATE SET parts = excluded.parts, part_leaders = excluded.part_leaders`,
		append(resultTableFields(&t), resultsID)...)
}

// ResultClasses returns the classes of a set of results. It returns nil for results from an older Daka, until SetResultClasses is
// called.
func (q Queries) ResultClasses(ctx context.Context, resultsID int64) ([]model.ClassSize, error) {
	return one(ctx, q, func(classes *[]model.ClassSize) []any { return []any{jsonColumn{target: classes}} },
		`SELECT classes FROM results WHERE id = $1`, resultsID)
}

// SetResultClasses stores the classes of a set of results, which marks it as complete.
func (tx *Tx) SetResultClasses(ctx context.Context, resultsID int64, classes []model.ClassSize) error {
	return tx.exec(ctx, `UPDATE results SET classes = $1 WHERE id = $2`,
		jsonColumn{target: append([]model.ClassSize{}, classes...)}, resultsID)
}

// ResultTable reads one table of a set of results.
func (q Queries) ResultTable(ctx context.Context, resultsID int64, slot string) (ResultTable, error) {
	return one(ctx, q, resultTableFields,
		`SELECT slot, leaders, holders, schools, parts, part_leaders FROM result_tables WHERE results_id = $1 AND slot = $2`, resultsID, slot)
}

// PurgeLeaders empties the student boards in all of a campaign's results. Their counts and school sums stay.
func (tx *Tx) PurgeLeaders(ctx context.Context, campaignID int64) error {
	return tx.exec(ctx, `
		UPDATE result_tables SET leaders = '[]', part_leaders = NULL
		WHERE results_id IN (SELECT id FROM results WHERE campaign_id = $1)`, campaignID)
}

// ResultBarred returns who was barred from awards when a set of results was computed.
func (q Queries) ResultBarred(ctx context.Context, resultsID int64) (model.Barred, error) {
	return one(ctx, q, func(b *model.Barred) []any {
		return []any{jsonColumn{target: b}}
	}, `SELECT barred FROM results WHERE id = $1`, resultsID)
}

// SetResultBarred stores who is barred from awards in a set of results.
func (tx *Tx) SetResultBarred(ctx context.Context, resultsID int64, barred model.Barred) error {
	return tx.exec(ctx, `UPDATE results SET barred = $1 WHERE id = $2`, jsonColumn{target: barred}, resultsID)
}
