-- +goose Up
-- A copy of what a phone's cookie holds of its request, for a WeChat user whose cookies may vanish before the answer comes.
CREATE TABLE kept_requests (
    request_id  BIGINT PRIMARY KEY REFERENCES join_requests (id) ON DELETE CASCADE,
    reader_hash BYTEA NOT NULL, -- keyed, of the service account and the openid
    sealed_held BYTEA NOT NULL
);
CREATE INDEX kept_requests_by_reader ON kept_requests (reader_hash);
