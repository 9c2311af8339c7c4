ALTER TABLE campaigns ADD COLUMN make_ups INTEGER NOT NULL DEFAULT 0;
ALTER TABLE campaigns ADD COLUMN joining TEXT NOT NULL DEFAULT 'roster';

ALTER TABLE schools ADD COLUMN district TEXT NOT NULL DEFAULT '';
-- A school's join link is signed with this number, so raising it withdraws the link.
ALTER TABLE schools ADD COLUMN join_version BIGINT NOT NULL DEFAULT 1;

ALTER TABLE students ADD COLUMN signed_in_at BIGINT NOT NULL DEFAULT 0; -- the first time
ALTER TABLE students ADD COLUMN joined_at BIGINT NOT NULL DEFAULT 0;    -- by a join link
UPDATE students SET signed_in_at = consented_at;

-- A teacher has a row for each class. A coordinator has one, with an empty class.
CREATE TABLE grants (
    staff_id  BIGINT NOT NULL REFERENCES staff (id) ON DELETE CASCADE,
    school_id BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    class     TEXT NOT NULL,
    PRIMARY KEY (staff_id, school_id, class)
);
