ALTER TABLE campaigns ADD COLUMN publishing TEXT NOT NULL DEFAULT 'live';
ALTER TABLE campaigns ADD COLUMN frozen_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN min_enrolment INTEGER NOT NULL DEFAULT 20;
-- The origins that may frame an embed, separated by spaces. Empty means any.
ALTER TABLE campaigns ADD COLUMN frame_origins TEXT NOT NULL DEFAULT '';

-- 0 means that the roster is counted.
ALTER TABLE schools ADD COLUMN locked_enrolment BIGINT NOT NULL DEFAULT 0;
