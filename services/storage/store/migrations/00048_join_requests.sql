-- +goose Up
-- An admission is a teacher's approval of one phone for a child. That phone's cookie works only while the row exists.
CREATE TABLE admissions (
    id            SERIAL_KEY,
    child_id      BIGINT NOT NULL REFERENCES children (id) ON DELETE CASCADE,
    digits        TEXT NOT NULL, -- of its request
    approved_at   BIGINT NOT NULL,
    staff_id      BIGINT NOT NULL,
    guarded_until BIGINT NOT NULL -- 0 if the approval added the child
);
CREATE INDEX admissions_by_child ON admissions (child_id);

-- What an admitted phone did, so that undoing its admission can take that back.
ALTER TABLE entries ADD COLUMN admission_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE students ADD COLUMN consent_admission_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE reader_links ADD COLUMN admission_id BIGINT REFERENCES admissions (id) ON DELETE CASCADE;
CREATE INDEX reader_links_by_admission ON reader_links (admission_id);

ALTER TABLE classes ADD COLUMN link_version BIGINT NOT NULL DEFAULT 0;

CREATE TABLE join_requests (
    id              SERIAL_KEY,
    campaign_id     BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    school_id       BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    class           TEXT NOT NULL, -- the label when it was asked, which the school may have changed since, or not have yet
    name            TEXT NOT NULL, -- as typed
    digits          TEXT NOT NULL,
    from_front_page BOOLEAN NOT NULL,
    asked_at        BIGINT NOT NULL,
    consented_at    BIGINT NOT NULL DEFAULT 0,
    state           TEXT NOT NULL DEFAULT 'waiting',
    -- Once approved: the sign-in that the phone collects.
    admission_id    BIGINT REFERENCES admissions (id) ON DELETE CASCADE,
    student_id      BIGINT NOT NULL DEFAULT 0,
    session_version BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX join_requests_by_school ON join_requests (school_id);
CREATE INDEX join_requests_by_campaign ON join_requests (campaign_id, asked_at);
CREATE INDEX join_requests_by_admission ON join_requests (admission_id);

CREATE TABLE waiting_taps (
    request_id BIGINT NOT NULL REFERENCES join_requests (id) ON DELETE CASCADE,
    day        INTEGER NOT NULL,
    made_at    BIGINT NOT NULL,
    PRIMARY KEY (request_id, day)
);
