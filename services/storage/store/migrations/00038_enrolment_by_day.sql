-- +goose Up
-- The day on which a student arrived, or 0 for one who counts from the campaign's first day.
ALTER TABLE students ADD COLUMN arrived_on INTEGER NOT NULL DEFAULT 0;
-- When a student who had arrived turned out to be on their class's first imported list.
ALTER TABLE students ADD COLUMN listed_at BIGINT NOT NULL DEFAULT 0;
-- The student may count from before arrived_on, because of listed_at or an entry for an earlier day.
ALTER TABLE students ADD COLUMN backdated BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX students_arrived ON students (class_id, added_at, arrived_on, backdated, disqualified) WHERE arrived_on <> 0;

-- The class has had its first imported list.
ALTER TABLE classes ADD COLUMN listed BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE classes SET listed = TRUE WHERE EXISTS (SELECT 1 FROM students WHERE class_id = classes.id AND joined_at = 0);
-- Under a lock, the size by day that the class had before a student left it, as JSON.
ALTER TABLE classes ADD COLUMN kept_places TEXT NOT NULL DEFAULT '';

-- Those of locked_enrolment who count only from a later day, as JSON, and the newest student at the time of the lock.
ALTER TABLE schools ADD COLUMN locked_late TEXT NOT NULL DEFAULT '';
ALTER TABLE schools ADD COLUMN locked_through BIGINT NOT NULL DEFAULT 0;
UPDATE schools SET locked_through = (SELECT coalesce(max(id), 0) FROM students) WHERE locked_enrolment <> 0;

-- How many of a held class's places are vacant, and how many of their days came before an arrival.
ALTER TABLE held_classes ADD COLUMN vacant BIGINT NOT NULL DEFAULT 0;
ALTER TABLE held_classes ADD COLUMN not_due BIGINT NOT NULL DEFAULT 0;
