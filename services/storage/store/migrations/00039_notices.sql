-- +goose Up
CREATE TABLE notices (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    audience    TEXT NOT NULL,
    district    TEXT NOT NULL, -- empty for the city, or for a school
    school_id   BIGINT REFERENCES schools (id) ON DELETE CASCADE,
    first_day   INTEGER NOT NULL,
    last_day    INTEGER NOT NULL,
    wording     TEXT NOT NULL,
    by_school   BOOLEAN NOT NULL,
    withdrawn   BOOLEAN NOT NULL
);
CREATE INDEX notices_by_campaign ON notices (campaign_id, last_day);
CREATE INDEX notices_by_school ON notices (school_id);

ALTER TABLE campaigns ADD COLUMN notice_revision BIGINT NOT NULL DEFAULT 0;
