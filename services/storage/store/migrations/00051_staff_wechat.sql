-- +goose Up
-- The WeChat account that may stand in for a member of staff's password.
CREATE TABLE staff_wechat (
    id          SERIAL_KEY,
    staff_id    BIGINT NOT NULL UNIQUE REFERENCES staff (id) ON DELETE CASCADE,
    partner_id  BIGINT NOT NULL REFERENCES partners (id) ON DELETE CASCADE,
    reader_hash BYTEA NOT NULL UNIQUE -- keyed, of the service account and the openid
);
