package store

import (
	"context"

	"daka/services/domain/model"
)

const selectRewards = `
	SELECT id, campaign_id, title, stock, claimed, per_student, cost, min_days, min_run, opens_at, withdrawn, picture_tag
	FROM rewards`

func rewardFields(r *model.Reward) []any {
	return []any{
		&r.ID, &r.CampaignID, &r.Title, &r.Stock, &r.Claimed, &r.PerStudent, &r.Cost,
		&r.MinDays, &r.MinRun, &r.OpensAt, &r.Withdrawn, &r.PictureTag,
	}
}

// Rewards lists a campaign's rewards in the order that they were added.
func (q Queries) Rewards(ctx context.Context, campaignID int64) ([]model.Reward, error) {
	return all(ctx, q, rewardFields, selectRewards+` WHERE campaign_id = $1 ORDER BY id`, campaignID)
}

// Reward finds one of a campaign's rewards.
func (q Queries) Reward(ctx context.Context, campaignID, id int64) (model.Reward, error) {
	return one(ctx, q, rewardFields, selectRewards+` WHERE campaign_id = $1 AND id = $2`, campaignID, id)
}

// LockReward locks a reward against other writers. Lock students before rewards.
func (tx *Tx) LockReward(ctx context.Context, id int64) error {
	_, err := all(ctx, tx.Queries, singleColumn[int64], `SELECT id FROM rewards WHERE id = $1`+tx.dialect.lockRows, id)
	return err
}

// AddReward stores a new reward, and returns its id.
func (tx *Tx) AddReward(ctx context.Context, r model.Reward) (int64, error) {
	return tx.insertID(ctx, `
		INSERT INTO rewards (campaign_id, title, stock, per_student, cost, min_days, min_run, opens_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id`,
		r.CampaignID, r.Title, r.Stock, r.PerStudent, r.Cost, r.MinDays, r.MinRun, r.OpensAt)
}

// UpdateReward stores all of a reward but its picture and its count of claims.
func (tx *Tx) UpdateReward(ctx context.Context, r model.Reward) error {
	return tx.exec(ctx, `
		UPDATE rewards
		SET title = $1, stock = $2, per_student = $3, cost = $4, min_days = $5, min_run = $6, opens_at = $7, withdrawn = $8
		WHERE id = $9`, r.Title, r.Stock, r.PerStudent, r.Cost, r.MinDays, r.MinRun, r.OpensAt, r.Withdrawn, r.ID)
}

// AddClaimed changes a reward's count of claims. The schema refuses a count beyond the stock.
func (tx *Tx) AddClaimed(ctx context.Context, rewardID int64, change int) error {
	return tx.exec(ctx, `UPDATE rewards SET claimed = claimed + $1 WHERE id = $2`, change, rewardID)
}

// RewardPicture returns the file of a reward's picture.
func (q Queries) RewardPicture(ctx context.Context, rewardID int64) ([]byte, error) {
	return one(ctx, q, singleColumn[[]byte], `SELECT file FROM reward_pictures WHERE reward_id = $1`, rewardID)
}

// SaveRewardPicture stores a picture, or with an empty tag removes it.
func (tx *Tx) SaveRewardPicture(ctx context.Context, rewardID int64, tag string, file []byte) error {
	if err := tx.exec(ctx, `UPDATE rewards SET picture_tag = $1 WHERE id = $2`, tag, rewardID); err != nil {
		return err
	}
	if tag == "" {
		return tx.exec(ctx, `DELETE FROM reward_pictures WHERE reward_id = $1`, rewardID)
	}
	return tx.exec(ctx, `
		INSERT INTO reward_pictures (reward_id, file) VALUES ($1, $2)
		ON CONFLICT (reward_id) DO UPDATE SET file = excluded.file`, rewardID, file)
}

// TallyClaims counts one reward's claims, including the claims of deleted students.
func (q Queries) TallyClaims(ctx context.Context, rewardID int64) (model.ClaimTally, error) {
	return one(ctx, q, func(t *model.ClaimTally) []any { return []any{&t.Waiting, &t.HandedOver} }, `
		SELECT count(*) FILTER (WHERE status = $1), count(*) FILTER (WHERE status = $2)
		FROM claims WHERE reward_id = $3`, string(model.ClaimWaiting), string(model.ClaimHandedOver), rewardID)
}

// HasRewards reports whether a campaign has any reward, even a withdrawn one.
func (q Queries) HasRewards(ctx context.Context, campaignID int64) (bool, error) {
	return one(ctx, q, singleColumn[bool], `SELECT EXISTS (SELECT 1 FROM rewards WHERE campaign_id = $1)`, campaignID)
}

func (q Queries) offersRewards(ctx context.Context, campaignID int64) (bool, error) {
	return one(ctx, q, singleColumn[bool], `SELECT EXISTS (SELECT 1 FROM rewards WHERE campaign_id = $1 AND NOT withdrawn)`, campaignID)
}
