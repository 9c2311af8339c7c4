CREATE TABLE rewards (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    title       TEXT NOT NULL,
    stock       INTEGER NOT NULL,           -- in all, the claimed included
    claimed     INTEGER NOT NULL DEFAULT 0, -- counts the claims that aren't cancelled
    per_student INTEGER NOT NULL,
    cost        BIGINT NOT NULL,
    min_days    INTEGER NOT NULL,
    min_run     INTEGER NOT NULL,
    opens_at    BIGINT NOT NULL,
    withdrawn   BOOLEAN NOT NULL DEFAULT FALSE,
    picture_tag TEXT NOT NULL DEFAULT '',
    CHECK (claimed BETWEEN 0 AND stock)
);
CREATE INDEX rewards_by_campaign ON rewards (campaign_id, id);

-- Apart from the rewards, whose row every claim rewrites.
CREATE TABLE reward_pictures (
    reward_id BIGINT PRIMARY KEY REFERENCES rewards (id) ON DELETE CASCADE,
    file      BYTEA NOT NULL
);

-- A claim is its own debit: a student has spent the costs of their claims that aren't cancelled.
-- It outlives its student, as nobody's, so that what was handed over doesn't return to the stock.
CREATE TABLE claims (
    id         SERIAL_KEY,
    reward_id  BIGINT NOT NULL REFERENCES rewards (id) ON DELETE CASCADE,
    student_id BIGINT REFERENCES students (id) ON DELETE SET NULL,
    seq        INTEGER NOT NULL, -- counts the student's claims of this reward from 0
    code       TEXT NOT NULL UNIQUE,
    cost       BIGINT NOT NULL,
    status     TEXT NOT NULL,
    claimed_at BIGINT NOT NULL,
    settled_at BIGINT NOT NULL DEFAULT 0,
    UNIQUE (student_id, reward_id, seq)
);
CREATE INDEX claims_by_reward ON claims (reward_id, status);
