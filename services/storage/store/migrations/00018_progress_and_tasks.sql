ALTER TABLE campaigns ADD COLUMN kind TEXT NOT NULL DEFAULT '';
ALTER TABLE campaigns ADD COLUMN checking_in TEXT NOT NULL DEFAULT 'button';
ALTER TABLE campaigns ADD COLUMN reading_cap INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN goal TEXT NOT NULL DEFAULT 'off';
ALTER TABLE campaigns ADD COLUMN goal_each INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN goal_city INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN face TEXT NOT NULL DEFAULT '{}';
-- null stands for the shipped badges.
ALTER TABLE campaigns ADD COLUMN badges TEXT NOT NULL DEFAULT 'null';

-- Covers, logos and the pictures of tasks.
CREATE TABLE pictures (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    tag         TEXT NOT NULL, -- a hash of the content
    content     BYTEA NOT NULL,
    PRIMARY KEY (campaign_id, tag)
);

CREATE TABLE daily_tasks (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    grade       INTEGER NOT NULL, -- one of its division's, which outlasts that name; 0 for everyone else
    body        TEXT NOT NULL,
    link        TEXT NOT NULL,
    questions   TEXT NOT NULL,    -- a JSON array
    credits     BIGINT NOT NULL,
    attempts    INTEGER NOT NULL,
    draw        INTEGER NOT NULL, -- 0 for every question, in order
    picture     TEXT NOT NULL,
    PRIMARY KEY (campaign_id, day, grade)
);
INSERT INTO daily_tasks SELECT campaign_id, day, 0, body, link, questions, credits, attempts, 0, '' FROM tasks;
DROP TABLE tasks;
ALTER TABLE daily_tasks RENAME TO tasks;

ALTER TABLE entries ADD COLUMN right_answers INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN answers TEXT NOT NULL DEFAULT '';

-- The days whose attempts have yet to be checked against a corrected key.
CREATE TABLE remarkings (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    staff_id    BIGINT NOT NULL,
    due_at      BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, day)
);

CREATE TABLE readings (
    student_id BIGINT NOT NULL REFERENCES students (id) ON DELETE CASCADE,
    day        INTEGER NOT NULL,
    title      TEXT NOT NULL,
    minutes    INTEGER NOT NULL,
    PRIMARY KEY (student_id, day)
);
-- The sum over the days that are checked in, so that a goal needn't read every reading.
ALTER TABLE students ADD COLUMN minutes_read BIGINT NOT NULL DEFAULT 0;
