-- +goose Up
-- A copy of each task's questions, one to a row, so that a child's answers are looked up without reading whole pools.
CREATE TABLE indexed_questions (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    ref         BIGINT NOT NULL, -- the day, the task's key and the question's ID, packed
    content     TEXT NOT NULL,   -- JSON, as in tasks.questions
    PRIMARY KEY (campaign_id, ref)
);

-- The tasks whose copy is up to date. Saving a task deletes its old row, and so this one.
CREATE TABLE indexed_tasks (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    grade       INTEGER NOT NULL,
    PRIMARY KEY (campaign_id, day, grade),
    FOREIGN KEY (campaign_id, day, grade) REFERENCES tasks (campaign_id, day, grade) ON DELETE CASCADE
);
