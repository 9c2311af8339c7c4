-- What takes a pass over a large ledger to work out: the report's figures and the review's flags. It names no child.
CREATE TABLE surveys (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    subject     TEXT NOT NULL,
    basis       TEXT NOT NULL, -- the campaign's revisions when it was begun
    made_at     BIGINT NOT NULL,
    wanted      BOOLEAN NOT NULL,
    content     TEXT NOT NULL, -- JSON; empty until the first is made
    PRIMARY KEY (campaign_id, subject)
);

CREATE TABLE rulings (
    id              SERIAL_KEY,
    campaign_id     BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    school_id       BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    class_id        BIGINT NOT NULL, -- 0 for the students outside the classes that are looked at singly
    class           TEXT NOT NULL,
    kind            TEXT NOT NULL,
    signals         TEXT NOT NULL,   -- a JSON array of the flags that it settles
    extent          INTEGER NOT NULL,
    made_at         BIGINT NOT NULL, -- also that of its voids in the ledger
    made_by         TEXT NOT NULL,
    reason          TEXT NOT NULL,
    reversed_at     BIGINT NOT NULL,
    reversed_by     TEXT NOT NULL,
    reversal_reason TEXT NOT NULL,
    UNIQUE (campaign_id, made_at)
);
CREATE INDEX rulings_by_school ON rulings (school_id);

CREATE TABLE ruled_students (
    student_id BIGINT NOT NULL REFERENCES students (id) ON DELETE CASCADE,
    ruling_id  BIGINT NOT NULL REFERENCES rulings (id) ON DELETE CASCADE,
    PRIMARY KEY (student_id, ruling_id)
);
CREATE INDEX ruled_students_by_ruling ON ruled_students (ruling_id);

ALTER TABLE results ADD COLUMN barred TEXT NOT NULL DEFAULT '{}';
ALTER TABLE webhook_endpoints ADD COLUMN next_bulletin INTEGER NOT NULL DEFAULT 0;
