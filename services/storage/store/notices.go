package store

import (
	"context"

	"daka/services/domain/model"
	"daka/services/platform/civil"
)

const selectNotices = `
	SELECT n.id, n.campaign_id, n.audience, n.district, coalesce(n.school_id, 0), coalesce(schools.name, ''),
	       n.first_day, n.last_day, n.wording, n.by_school, n.withdrawn
	FROM notices n LEFT JOIN schools ON schools.id = n.school_id`

func noticeFields(n *model.Notice) []any {
	return []any{
		&n.ID, &n.CampaignID, &n.Audience, &n.District, &n.SchoolID, &n.School, &n.First, &n.Last, &n.Wording, &n.BySchool, &n.Withdrawn,
	}
}

// Notice finds one of a campaign's notices.
func (q Queries) Notice(ctx context.Context, campaignID, id int64) (model.Notice, error) {
	return one(ctx, q, noticeFields, selectNotices+` WHERE n.campaign_id = $1 AND n.id = $2`, campaignID, id)
}

// Notices lists a campaign's notices, or only one school's unless schoolID is 0. Those that show on a day, or will, come first.
func (q Queries) Notices(ctx context.Context, campaignID, schoolID int64, day civil.Day) ([]model.Notice, error) {
	return all(ctx, q, noticeFields, selectNotices+`
		WHERE n.campaign_id = $1 AND (n.school_id = $2 OR $2 = 0)
		ORDER BY (n.withdrawn OR n.last_day < $3), n.first_day DESC, n.id DESC`, campaignID, schoolID, int64(day))
}

// NoticesOn lists the notices that show on a day, the latest first.
func (q Queries) NoticesOn(ctx context.Context, campaignID int64, day civil.Day) ([]model.Notice, error) {
	return all(ctx, q, noticeFields, selectNotices+`
		WHERE n.campaign_id = $1 AND n.last_day >= $2 AND n.first_day <= $2 AND NOT n.withdrawn
		ORDER BY n.first_day DESC, n.id DESC`, campaignID, int64(day))
}

// SaveNotice stores a notice, which is new if it has no ID, and returns its ID.
func (tx *Tx) SaveNotice(ctx context.Context, n model.Notice) (int64, error) {
	const (
		columns = `audience, district, school_id, first_day, last_day, wording, by_school`
		values  = `$2, $3, nullif(CAST($4 AS BIGINT), 0), $5, $6, $7, $8`
	)
	args := []any{n.CampaignID, string(n.Audience), n.District, n.SchoolID, int64(n.First), int64(n.Last), n.Wording, n.BySchool}
	if n.ID != 0 {
		query := `UPDATE notices SET (` + columns + `) = (` + values + `) WHERE campaign_id = $1 AND id = $9`
		return n.ID, tx.exec(ctx, query, append(args, n.ID)...)
	}
	query := `INSERT INTO notices (campaign_id, ` + columns + `, withdrawn) VALUES ($1, ` + values + `, FALSE) RETURNING id`
	return tx.insertID(ctx, query, args...)
}

// WithdrawNotice takes a notice off every page.
func (tx *Tx) WithdrawNotice(ctx context.Context, id int64) error {
	return tx.runNoted(ctx, NoticeWithdrawn, id)
}

// PurgeNotices deletes a campaign's notices, any of which may name a child.
func (tx *Tx) PurgeNotices(ctx context.Context, campaignID int64) error {
	if err := tx.exec(ctx, `DELETE FROM notices WHERE campaign_id = $1`, campaignID); err != nil {
		return err
	}
	return tx.Edited(ctx, campaignID, NoticeEdit())
}
