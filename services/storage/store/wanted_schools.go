package store

import (
	"context"
	"slices"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// WantSchool counts a family that misses a school. A school that nobody asked for before is left out if the campaign has most of them
// already; the result says whether the family was counted.
func (tx *Tx) WantSchool(ctx context.Context, campaignID int64, school model.WantedSchool, most int) (bool, error) {
	return tx.affects(ctx, `
		INSERT INTO wanted_schools (campaign_id, folded, name, district, families)
		SELECT CAST($1 AS BIGINT), CAST($2 AS TEXT), CAST($3 AS TEXT), CAST($4 AS TEXT), 1
		WHERE (SELECT count(*) FROM wanted_schools WHERE campaign_id = $1 AND folded <> $2) < $5
		ON CONFLICT (campaign_id, folded) DO UPDATE SET families = wanted_schools.families + 1`,
		campaignID, school.Key(), school.Name, school.District, most)
}

// WantedSchools lists the schools that families asked for and that the campaign still lacks, the most wanted first.
func (q Queries) WantedSchools(ctx context.Context, campaignID int64) ([]model.WantedSchool, error) {
	wanted, err := all(ctx, q, func(w *model.WantedSchool) []any { return []any{&w.Name, &w.District, &w.Families} },
		`SELECT name, district, families FROM wanted_schools WHERE campaign_id = $1 ORDER BY families DESC, folded`, campaignID)
	if err != nil {
		return nil, err
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	named, err := q.SchoolsByName(ctx, campaignID)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(wanted, func(w model.WantedSchool) bool {
		school, found := named[normalize.Folded(w.Name)]
		return found && w.MayLieIn(school.District)
	}), nil
}

// DropWantedSchool forgets that families asked for a school, and reports whether any had.
func (tx *Tx) DropWantedSchool(ctx context.Context, campaignID int64, school model.WantedSchool) (bool, error) {
	return tx.affects(ctx, `DELETE FROM wanted_schools WHERE campaign_id = $1 AND folded = $2`, campaignID, school.Key())
}
