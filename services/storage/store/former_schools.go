package store

import (
	"context"

	"daka/services/domain/model"
	"daka/services/domain/normalize"
)

// CloseSchool removes a school whose students were merged into another. Its name and its address then lead to that school.
func (tx *Tx) CloseSchool(ctx context.Context, from, into model.School) error {
	err := tx.execEach(ctx, []any{from.ID, into.ID},
		`UPDATE former_schools SET school_id = $2 WHERE school_id = $1`,
		`UPDATE join_requests SET school_id = $2 WHERE school_id = $1`,
		`INSERT INTO school_contacts (`+contactColumns+`)
		 SELECT CAST($2 AS BIGINT), staff_id, name, numbers FROM school_contacts WHERE school_id = $1 AND staff_id <> 0 ON CONFLICT DO NOTHING`,
		`UPDATE notices SET school_id = $2 WHERE school_id = $1`,
		`UPDATE staff_certificates SET school_id = $2 WHERE school_id = $1`,
		`UPDATE rulings SET school_id = $2 WHERE school_id = $1`)
	if err != nil {
		return err
	}
	err = tx.exec(ctx, `INSERT INTO former_schools (school_id, former_id, name) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		into.ID, from.ID, from.Name)
	if err != nil {
		return err
	}
	if err := tx.RedirectGroup(ctx, from.CampaignID, model.GroupName{By: model.ByDistrict, Name: from.District}, into.District); err != nil {
		return err
	}
	if err := tx.mergePicks(ctx, PickedSchool, from.ID, into.ID); err != nil {
		return err
	}
	return tx.DeleteSchool(ctx, from.ID)
}

// ClosedSchools maps the ID of each school that was merged away to the ID of the school that remains.
func (q Queries) ClosedSchools(ctx context.Context, campaignID int64) (map[int64]int64, error) {
	remaining := map[int64]int64{}
	return remaining, each(ctx, q, intPair, func(ids [2]int64) error {
		remaining[ids[0]] = ids[1]
		return nil
	}, `SELECT former.former_id, schools.id FROM schools JOIN former_schools former ON former.school_id = schools.id
		WHERE schools.campaign_id = $1 AND former.former_id <> schools.id`, campaignID)
}

// SchoolsByName returns a campaign's schools by their present and former names, folded by normalize.Folded. A present name wins.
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
	if err != nil {
		return nil, err
	}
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
	return named, nil
}
