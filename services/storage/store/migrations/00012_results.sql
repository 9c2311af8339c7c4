-- The last day for appeals; 0 until provisional results are announced.
ALTER TABLE campaigns ADD COLUMN appeal_until INTEGER NOT NULL DEFAULT 0;
-- The days that make a finisher; 0 for as many as aren't excused.
ALTER TABLE campaigns ADD COLUMN finish_days INTEGER NOT NULL DEFAULT 0;
-- The snapshot that is in force; 0 until the results are final.
ALTER TABLE campaigns ADD COLUMN results_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN final_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN purged_at BIGINT NOT NULL DEFAULT 0;

CREATE TABLE tiers (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    board       TEXT NOT NULL,
    title       TEXT NOT NULL,
    measure     TEXT NOT NULL,
    bound       BIGINT NOT NULL, -- the last rank, or the least score
    ties        TEXT NOT NULL,
    winners     BIGINT NOT NULL DEFAULT 0, -- in the final results
    UNIQUE (campaign_id, board, measure, bound)
);

-- A draw is never deleted, so that anyone can see whether it was repeated.
CREATE TABLE draws (
    id           SERIAL_KEY,
    campaign_id  BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    fixed_at     BIGINT NOT NULL,
    candidates   TEXT NOT NULL,
    hash         TEXT NOT NULL,
    source       TEXT NOT NULL, -- names the public value
    known_at     BIGINT NOT NULL,
    seed         TEXT NOT NULL DEFAULT '',
    withdrawn_at BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE results (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    made_at     BIGINT NOT NULL
);

-- One row for each period's boards. The three texts are JSON.
CREATE TABLE result_tables (
    results_id BIGINT NOT NULL REFERENCES results (id) ON DELETE CASCADE,
    slot       TEXT NOT NULL,
    leaders    TEXT NOT NULL,
    holders    TEXT NOT NULL,
    schools    TEXT NOT NULL,
    PRIMARY KEY (results_id, slot)
);

-- A placing holds no name, and outlives its student, so that a deletion moves nobody's rank.
CREATE TABLE placings (
    results_id BIGINT NOT NULL REFERENCES results (id) ON DELETE CASCADE,
    board      TEXT NOT NULL,
    member_id  BIGINT NOT NULL,
    school_id  BIGINT NOT NULL,
    rank       BIGINT NOT NULL,
    score      BIGINT NOT NULL,
    days       INTEGER NOT NULL,
    finisher   BOOLEAN NOT NULL,
    tier_id    BIGINT NOT NULL,
    PRIMARY KEY (results_id, board, member_id)
) CLUSTERED;
CREATE INDEX placings_by_tier ON placings (results_id, tier_id, rank, member_id) WHERE tier_id > 0;
