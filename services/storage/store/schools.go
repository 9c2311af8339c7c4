package store

import (
	"context"
	"errors"

	"daka/services/domain/model"
)

const selectSchools = `SELECT id, campaign_id, name, district, join_version FROM schools`

func schoolFields(s *model.School) []any {
	return []any{&s.ID, &s.CampaignID, &s.Name, &s.District, &s.JoinVersion}
}

// School finds a school by id.
func (q Queries) School(ctx context.Context, id int64) (model.School, error) {
	return one(ctx, q, schoolFields, selectSchools+` WHERE id = $1`, id)
}

// Schools lists a campaign's schools in the order that they were added.
func (q Queries) Schools(ctx context.Context, campaignID int64) ([]model.School, error) {
	return all(ctx, q, schoolFields, selectSchools+` WHERE campaign_id = $1 ORDER BY id`, campaignID)
}

// EnsureSchool returns the id of the school of that name, and adds it if need be.
func (tx *Tx) EnsureSchool(ctx context.Context, campaignID int64, name string) (int64, error) {
	id, err := one(ctx, tx.Queries, singleColumn[int64],
		`SELECT id FROM schools WHERE campaign_id = $1 AND name = $2`, campaignID, name)
	if !errors.Is(err, ErrNotFound) {
		return id, err
	}
	return one(ctx, tx.Queries, singleColumn[int64], `
		INSERT INTO schools (campaign_id, name) VALUES ($1, $2)
		ON CONFLICT (campaign_id, name) DO UPDATE SET name = excluded.name
		RETURNING id`, campaignID, name)
}

// SaveSchool stores a school's name and district, and remembers the former ones.
func (tx *Tx) SaveSchool(ctx context.Context, school model.School) error {
	was, err := tx.School(ctx, school.ID)
	if err != nil {
		return err
	}
	if err := tx.RedirectGroup(ctx, was.CampaignID, model.GroupName{By: model.ByDistrict, Name: was.District}, school.District); err != nil {
		return err
	}
	err = tx.exec(ctx, `
		INSERT INTO former_schools (school_id, former_id, name) SELECT id, id, name FROM schools WHERE id = $1 AND name <> $2
		ON CONFLICT DO NOTHING`, school.ID, school.Name)
	if err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE schools SET name = $1, district = $2 WHERE id = $3`, school.Name, school.District, school.ID)
}

// AddSchools stores new schools.
func (tx *Tx) AddSchools(ctx context.Context, campaignID int64, schools []model.School) error {
	return insertAll(ctx, tx, `INSERT INTO schools (campaign_id, name, district)`, schools,
		func(s model.School) []any { return []any{campaignID, s.Name, s.District} })
}

// DeleteSchool removes a school that has no students, with its grants.
func (tx *Tx) DeleteSchool(ctx context.Context, id int64) error {
	return tx.exec(ctx, `DELETE FROM schools WHERE id = $1`, id)
}

// ReplaceJoinLink gives a school a new join link. The old link stops working.
func (tx *Tx) ReplaceJoinLink(ctx context.Context, id int64) error {
	return tx.runNoted(ctx, JoinLinkReplaced, id)
}

// SchoolHeadcount returns the size of one school's roster.
func (q Queries) SchoolHeadcount(ctx context.Context, id int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT count(*) FROM students WHERE school_id = $1`, id)
}
