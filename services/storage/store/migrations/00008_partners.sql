CREATE TABLE partner_keys (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    name        TEXT NOT NULL,
    hash        BYTEA NOT NULL UNIQUE,
    ending      TEXT NOT NULL, -- the last few characters, to tell keys apart
    created_at  BIGINT NOT NULL,
    revoked_at  BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX partner_keys_by_name ON partner_keys (campaign_id, name) WHERE revoked_at = 0;

-- What a call with an Idempotency-Key was answered. A reply names no student.
CREATE TABLE partner_replies (
    key_id          BIGINT NOT NULL REFERENCES partner_keys (id) ON DELETE CASCADE,
    idempotency_key TEXT NOT NULL,
    request_hash    BYTEA NOT NULL,
    created_at      BIGINT NOT NULL,
    reply           TEXT NOT NULL,
    PRIMARY KEY (key_id, idempotency_key)
);
CREATE INDEX partner_replies_by_age ON partner_replies (created_at);

CREATE INDEX students_by_number ON students (school_id, lower(replace(number, ' ', '')));
