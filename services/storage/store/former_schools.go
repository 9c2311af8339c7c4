package store

import (
	"context"
	"errors"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// CloseSchool removes a school whose students have gone to another, to which its name and its address then lead.
func (tx *Tx) CloseSchool(ctx context.Context, from, into model.School) error {
	return errors.Join(
		tx.exec(ctx, `UPDATE former_schools SET school_id = $2 WHERE school_id = $1`, from.ID, into.ID),
		tx.exec(ctx, `INSERT INTO former_schools (school_id, former_id, name) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			into.ID, from.ID, from.Name),
		tx.exec(ctx, `UPDATE rulings SET school_id = $2 WHERE school_id = $1`, from.ID, into.ID),
		tx.LeadOn(ctx, from.CampaignID, model.GroupName{By: model.ByDistrict, Name: from.District}, into.District),
		tx.DeleteSchool(ctx, from.ID))
}

// ClosedSchools returns, by the id of each school of a campaign that was merged away, that of the one that remains.
func (q Queries) ClosedSchools(ctx context.Context, campaignID int64) (map[int64]int64, error) {
	remaining := map[int64]int64{}
	return remaining, each(ctx, q, func(ids *[2]int64) []any { return []any{&ids[0], &ids[1]} }, func(ids [2]int64) error {
		remaining[ids[0]] = ids[1]
		return nil
	}, `SELECT former.former_id, schools.id FROM schools JOIN former_schools former ON former.school_id = schools.id
		WHERE schools.campaign_id = $1 AND former.former_id <> schools.id`, campaignID)
}

// SchoolsByName returns a campaign's schools by their folded names, and by those that they once had.
func (q Queries) SchoolsByName(ctx context.Context, campaignID int64) (map[string]model.NamedSchool, error) {
	type row struct {
		model.School
		formerID   int64
		formerName string
	}
	rows, err := all(ctx, q, func(r *row) []any { return append(schoolFields(&r.School), &r.formerID, &r.formerName) }, `
		SELECT s.id, s.campaign_id, s.name, s.district, s.join_version, coalesce(former.former_id, s.id), coalesce(former.name, s.name)
		FROM schools s LEFT JOIN former_schools former ON former.school_id = s.id
		WHERE s.campaign_id = $1 ORDER BY s.id DESC`, campaignID)
	named := make(map[string]model.NamedSchool, len(rows))
	for _, r := range rows {
		school := model.NamedSchool{School: r.School}
		if r.formerID != r.ID {
			school.Closed = r.formerName
		}
		named[normalize.Folded(r.formerName)] = school
	}
	for _, r := range rows {
		named[normalize.Folded(r.Name)] = model.NamedSchool{School: r.School}
	}
	return named, err
}
