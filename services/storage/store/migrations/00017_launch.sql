-- The campaign that this one was copied from, or 0.
ALTER TABLE campaigns ADD COLUMN copied_from BIGINT NOT NULL DEFAULT 0;

ALTER TABLE classes ADD COLUMN slips_printed BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE classes SET slips_printed = TRUE WHERE id IN (SELECT class_id FROM students WHERE signed_in_at <> 0 AND joined_at = 0);
CREATE INDEX students_signed_in ON students (school_id) WHERE signed_in_at <> 0;

-- Added to the child's session_version, so that a student's sign-ins hold when a merger gives them to another child.
ALTER TABLE students ADD COLUMN version_shift BIGINT NOT NULL DEFAULT 0;

-- A cookie names a student. When that one is deleted, it still leads to a child who is in other campaigns.
CREATE TABLE former_sign_ins (
    student_id      BIGINT PRIMARY KEY,
    child_id        BIGINT NOT NULL REFERENCES children (id) ON DELETE CASCADE,
    session_version BIGINT NOT NULL
);
CREATE INDEX former_sign_ins_by_child ON former_sign_ins (child_id);

-- A reader of a partner's app, whom a guardian lets in as a child.
CREATE TABLE reader_links (
    id            SERIAL_KEY,
    child_id      BIGINT NOT NULL REFERENCES children (id) ON DELETE CASCADE,
    partner       TEXT NOT NULL,  -- the name of its keys
    reader_hash   BYTEA NOT NULL, -- keyed, of the partner and the reader's id
    linked_at     BIGINT NOT NULL,
    remind        BOOLEAN NOT NULL,
    sealed_reader BYTEA,          -- the id, encrypted; only for reminders
    UNIQUE (reader_hash, child_id)
);
CREATE INDEX reader_links_by_child ON reader_links (child_id);

CREATE TABLE used_tickets (
    hash       BYTEA PRIMARY KEY,
    expires_at BIGINT NOT NULL
);

-- A role in a campaign that sees no child.
CREATE TABLE duties (
    staff_id    BIGINT NOT NULL REFERENCES staff (id) ON DELETE CASCADE,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    office      TEXT NOT NULL,
    district    TEXT NOT NULL, -- an observer's
    PRIMARY KEY (staff_id, campaign_id)
);

ALTER TABLE staff ADD COLUMN name TEXT NOT NULL DEFAULT '';
ALTER TABLE site_settings ADD COLUMN second_factor_required BOOLEAN NOT NULL DEFAULT FALSE;

CREATE TABLE second_factors (
    staff_id      BIGINT PRIMARY KEY REFERENCES staff (id) ON DELETE CASCADE,
    sealed_secret BYTEA NOT NULL,
    last_step     BIGINT NOT NULL -- no code of this period or an earlier one works again
);

CREATE TABLE recovery_codes (
    staff_id BIGINT NOT NULL REFERENCES second_factors (staff_id) ON DELETE CASCADE,
    hash     BYTEA NOT NULL,
    PRIMARY KEY (staff_id, hash)
);

-- With the installation's secret, a seed yields the link's token again. Links that were shown once have none.
ALTER TABLE links ADD COLUMN seed TEXT NOT NULL DEFAULT '';
-- The campaign whose launch the link is part of, or 0.
ALTER TABLE links ADD COLUMN campaign_id BIGINT NOT NULL DEFAULT 0;
CREATE INDEX links_by_email ON links (email);

-- The queue of mail to staff. A mail goes when its link is used, withdrawn or expired.
CREATE TABLE mails (
    id          SERIAL_KEY,
    email       TEXT NOT NULL,
    link_hash   BYTEA REFERENCES links (token_hash) ON DELETE CASCADE,
    campaign_id BIGINT NOT NULL,
    role        TEXT NOT NULL, -- that the account was given; empty for a reset
    place       TEXT NOT NULL, -- its school, classes or district
    created_at  BIGINT NOT NULL,
    state       TEXT NOT NULL DEFAULT 'pending',
    due_at      BIGINT NOT NULL, -- the next attempt, or the end of a lease
    failures    INTEGER NOT NULL DEFAULT 0,
    fault       TEXT NOT NULL DEFAULT ''
);
CREATE INDEX mails_by_state ON mails (state, due_at);
CREATE INDEX mails_by_link ON mails (link_hash);
CREATE INDEX mails_by_email ON mails (email);
