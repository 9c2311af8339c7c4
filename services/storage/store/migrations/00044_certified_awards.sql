-- +goose Up
-- The highest number that a judges' award had when results were reopened.
ALTER TABLE campaigns ADD COLUMN certified_awards BIGINT NOT NULL DEFAULT 0;
UPDATE campaigns SET certified_awards = (SELECT coalesce(max(bound), 0) FROM tiers WHERE campaign_id = campaigns.id AND measure = 'judges');

-- Provisional results state how many days make a finisher, so that number stands like a final one.
UPDATE campaigns SET finish_rounds_down = TRUE WHERE results_id = 0 AND appeal_until <> 0;
