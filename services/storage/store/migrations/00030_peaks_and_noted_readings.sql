-- +goose Up
-- The most days and the highest reading cap that a running campaign had before a change, so that no setting takes earned badges away.
ALTER TABLE campaigns ADD COLUMN peak_days INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN peak_reading_cap INTEGER NOT NULL DEFAULT 0;
-- Where reading is already off, the former cap is unknown. Every cap from 30 up has the same badges.
UPDATE campaigns SET peak_reading_cap = 30
WHERE reading_cap = 0 AND EXISTS (SELECT 1 FROM students s JOIN readings r ON r.student_id = s.id WHERE s.campaign_id = campaigns.id);

-- When a reading was last noted, and its minutes before that, so that a goal can stand still at the boards' cut-off.
ALTER TABLE readings ADD COLUMN noted_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE readings ADD COLUMN earlier_minutes INTEGER NOT NULL DEFAULT 0;
