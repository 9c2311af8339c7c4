package store

import (
	"context"
	"slices"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

const selectDayGrants = `
	SELECT id, campaign_id, day, district, school_id, class_id, place, credits, mark, students, revision,
	       made_at, made_by, reason, reversed_at, reversed_by, reversal_reason
	FROM day_grants`

func dayGrantFields(g *model.DayGrant) []any {
	return []any{
		&g.ID, &g.CampaignID, intColumn(&g.Day), &g.District, &g.SchoolID, &g.ClassID, &g.Place, &g.Credits, &g.Mark, &g.Students, &g.Revision,
		&g.Made.At, &g.Made.By, &g.Made.Reason, &g.Reversed.At, &g.Reversed.By, &g.Reversed.Reason,
	}
}

// DayGrants lists a campaign's granted days, reversed ones too, the latest made first.
func (q Queries) DayGrants(ctx context.Context, campaignID int64) ([]model.DayGrant, error) {
	return all(ctx, q, dayGrantFields, selectDayGrants+` WHERE campaign_id = $1 ORDER BY id DESC`, campaignID)
}

// DayGrant finds one of a day's grants by its mark.
func (q Queries) DayGrant(ctx context.Context, campaignID int64, day civil.Day, mark int64) (model.DayGrant, error) {
	return one(ctx, q, dayGrantFields, selectDayGrants+` WHERE campaign_id = $1 AND day = $2 AND mark = $3`, campaignID, int64(day), mark)
}

// GrantedDays lists the days that have had a grant, even a reversed one.
func (q Queries) GrantedDays(ctx context.Context, campaignID int64) ([]civil.Day, error) {
	return all(ctx, q, singleColumn[civil.Day], `SELECT DISTINCT day FROM day_grants WHERE campaign_id = $1`, campaignID)
}

// AddDayGrant stores a new grant, which has no entries yet, and returns its ID.
func (tx *Tx) AddDayGrant(ctx context.Context, g model.DayGrant) (int64, error) {
	return tx.insertID(ctx, `
		INSERT INTO day_grants (campaign_id, day, district, school_id, class_id, place, credits, mark, students, revision,
		                        made_at, made_by, reason, reversed_at, reversed_by, reversal_reason)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0, 0, $9, $10, $11, 0, '', '') RETURNING id`,
		g.CampaignID, int64(g.Day), g.District, g.SchoolID, g.ClassID, g.Place, g.Credits, g.Mark, g.Made.At, g.Made.By, g.Made.Reason)
}

// RepeatDayGrant notes that a grant is about to reach more students.
func (tx *Tx) RepeatDayGrant(ctx context.Context, id int64) error {
	return tx.exec(ctx, `UPDATE day_grants SET revision = revision + 1 WHERE id = $1`, id)
}

// PassOver notes that a grant covers some students who have the day from another.
func (tx *Tx) PassOver(ctx context.Context, id int64, studentIDs []int64) error {
	return tx.exec(ctx, `
		INSERT INTO passed_over (student_id, day_grant_id) SELECT id, CAST($1 AS BIGINT) FROM students WHERE id`+tx.dialect.in("$2")+`
		ON CONFLICT DO NOTHING`, id, tx.dialect.list(studentIDs))
}

// PassedOver returns, by student, the IDs of a day's grants that passed them over.
func (q Queries) PassedOver(ctx context.Context, campaignID int64, day civil.Day) (map[int64][]int64, error) {
	grants := map[int64][]int64{}
	return grants, each(ctx, q, intPair, func(ids [2]int64) error {
		grants[ids[0]] = append(grants[ids[0]], ids[1])
		return nil
	}, `SELECT student_id, g.id FROM day_grants g JOIN passed_over ON day_grant_id = g.id WHERE campaign_id = $1 AND day = $2`,
		campaignID, int64(day))
}

// ReverseDayGrant marks a grant as reversed.
func (tx *Tx) ReverseDayGrant(ctx context.Context, id int64, reversal model.Attribution) error {
	return tx.exec(ctx, `
		UPDATE day_grants SET revision = revision + 1, reversed_at = $2, reversed_by = $3, reversal_reason = $4 WHERE id = $1`,
		id, reversal.At, reversal.By, reversal.Reason)
}

// CountGrantees adds to the number of students that a grant has reached.
func (tx *Tx) CountGrantees(ctx context.Context, id int64, more int) error {
	return tx.exec(ctx, `UPDATE day_grants SET students = students + $2 WHERE id = $1`, id, int64(more))
}

var selectGrantees = `
	SELECT s.id, s.disqualified, ` + countsFromNow + `
	FROM students s JOIN schools ON schools.id = s.school_id`

func granteeFields(g *model.Grantee) []any {
	return []any{intColumn(&g.ID), &g.Disqualified, intColumn(&g.CountsFrom)}
}

// StudentsIn lists the students of an area, by ID.
func (q Queries) StudentsIn(ctx context.Context, campaignID int64, area model.Area) ([]model.Grantee, error) {
	var where whereClause
	addIfSet(&where, "schools.campaign_id = ", campaignID)
	addIfSet(&where, "schools.district = ", area.District)
	addIfSet(&where, "schools.id = ", area.SchoolID)
	addIfSet(&where, "s.class_id = ", area.ClassID)
	return all(ctx, q, granteeFields, selectGrantees+where.text()+` ORDER BY s.id`, where.args...)
}

// GranteesOf lists, by ID, the students who have an entry of a grant, wherever they are now.
func (q Queries) GranteesOf(ctx context.Context, g model.DayGrant) ([]model.Grantee, error) {
	ids, err := all(ctx, q, singleColumn[int64],
		`SELECT student_id FROM entries WHERE campaign_id = $1 AND day = $2 AND arrival = 0 AND made_at = $3`,
		g.CampaignID, int64(g.Day), g.Mark)
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	return all(ctx, q, granteeFields, selectGrantees+` WHERE s.id`+q.dialect.in("$1")+` ORDER BY s.id`,
		q.dialect.list(slices.Compact(ids)))
}
