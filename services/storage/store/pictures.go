package store

import (
	"context"

	"daka/services/domain/model"
)

// Picture returns one of a campaign's pictures.
func (q Queries) Picture(ctx context.Context, campaignID int64, tag string) ([]byte, error) {
	return one(ctx, q, singleColumn[[]byte], `SELECT content FROM pictures WHERE campaign_id = $1 AND tag = $2`, campaignID, tag)
}

// AddPicture stores a picture under its tag. It does nothing if content is empty.
func (tx *Tx) AddPicture(ctx context.Context, campaignID int64, tag string, content []byte) error {
	if len(content) == 0 {
		return nil
	}
	return tx.exec(ctx, `INSERT INTO pictures (campaign_id, tag, content) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		campaignID, tag, content)
}

// tagInFace looks for a picture's tag in the JSON of a campaign's branding.
const tagInFace = `face LIKE '%"' || pictures.tag || '"%'`

const shownInBranding = `EXISTS (SELECT 1 FROM campaigns WHERE id = pictures.campaign_id AND ` + tagInFace + `)`

// DropUnusedPictures removes the pictures that no branding, task or question shows. The caller holds the campaign's lock.
func (tx *Tx) DropUnusedPictures(ctx context.Context, campaignID int64) error {
	tags, err := all(ctx, tx.Queries, singleColumn[string], `
		SELECT tag FROM pictures
		WHERE campaign_id = $1 AND NOT `+shownInBranding+` AND tag NOT IN (SELECT picture FROM tasks WHERE campaign_id = $1)`, campaignID)
	if err != nil || len(tags) == 0 {
		return err
	}
	shown, err := tx.questionPictures(ctx, campaignID)
	if err != nil {
		return err
	}
	for _, tag := range tags {
		if shown[tag] {
			continue
		}
		if err := tx.exec(ctx, `DELETE FROM pictures WHERE campaign_id = $1 AND tag = $2`, campaignID, tag); err != nil {
			return err
		}
	}
	return nil
}

// questionPictures returns the tags that a campaign's questions show. It decodes only the rows that have one.
func (q Queries) questionPictures(ctx context.Context, campaignID int64) (map[string]bool, error) {
	pools, err := all(ctx, q, func(pool *[]model.Question) []any { return []any{jsonColumn{target: pool}} }, `
		SELECT questions FROM tasks WHERE campaign_id = $1 AND questions LIKE '%"picture":%'
		UNION ALL SELECT '[' || content || ']' FROM bank_questions WHERE campaign_id = $1 AND content LIKE '%"picture":%'`, campaignID)
	shown := map[string]bool{}
	for _, pool := range pools {
		for _, question := range pool {
			shown[question.Picture] = true
		}
	}
	return shown, err
}

// CopyBrandingPictures gives a campaign those pictures of another that its own branding shows.
func (tx *Tx) CopyBrandingPictures(ctx context.Context, fromID, intoID int64) error {
	return tx.exec(ctx, `
		INSERT INTO pictures (campaign_id, tag, content)
		SELECT CAST($2 AS BIGINT), tag, content FROM pictures
		WHERE campaign_id = $1 AND EXISTS (SELECT 1 FROM campaigns WHERE id = $2 AND `+tagInFace+`)`, fromID, intoID)
}
