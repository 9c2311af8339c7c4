-- +goose Up
-- What a day asks of a division from the bank. A division without a row gets everyone's.
CREATE TABLE dealt_days (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    division    TEXT NOT NULL, -- empty for everyone else
    draw        INTEGER NOT NULL,
    credits     BIGINT NOT NULL,
    attempts    INTEGER NOT NULL,
    questions   TEXT NOT NULL, -- JSON: which of the day's dealt_questions the division draws from
    PRIMARY KEY (campaign_id, day, division)
);
