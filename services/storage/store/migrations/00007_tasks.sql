CREATE TABLE tasks (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    body        TEXT NOT NULL,
    link        TEXT NOT NULL,
    -- A JSON array, so that one read by key gives the whole task.
    questions   TEXT NOT NULL,
    credits     BIGINT NOT NULL,
    attempts    INTEGER NOT NULL,
    PRIMARY KEY (campaign_id, day)
);
