-- +goose Up
ALTER TABLE schools ADD COLUMN teacher_link_version BIGINT NOT NULL DEFAULT 0;

-- A request is no account: it reserves no name, and opens nothing until the school's coordinator approves it.
CREATE TABLE teacher_requests (
    id           SERIAL_KEY,
    school_id    BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    link_version BIGINT NOT NULL,
    staff_id     BIGINT NOT NULL, -- 0 unless the asker was signed in
    email        TEXT NOT NULL, -- or a mobile number
    name         TEXT NOT NULL,
    credential   TEXT NOT NULL,
    classes      TEXT NOT NULL,
    digits       TEXT NOT NULL,
    asked_at     BIGINT NOT NULL,
    state        TEXT NOT NULL DEFAULT 'waiting'
);
CREATE INDEX teacher_requests_by_school ON teacher_requests (school_id);
