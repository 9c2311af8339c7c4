-- Whoever made a link has seen it, so it ends when they lose a role. 0 is the command line.
ALTER TABLE links ADD COLUMN made_by BIGINT NOT NULL DEFAULT 0;

CREATE INDEX grants_by_school ON grants (school_id);
