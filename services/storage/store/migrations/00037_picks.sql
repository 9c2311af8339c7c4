-- Those whom judges picked for an award. Each row names a student, a class or a school, and goes when they do.
CREATE TABLE picks (
    id         SERIAL_KEY,
    tier_id    BIGINT NOT NULL REFERENCES tiers (id) ON DELETE CASCADE,
    student_id BIGINT REFERENCES students (id) ON DELETE CASCADE,
    class_id   BIGINT REFERENCES classes (id) ON DELETE CASCADE,
    school_id  BIGINT REFERENCES schools (id) ON DELETE CASCADE,
    picked_at  BIGINT NOT NULL,
    UNIQUE (student_id, tier_id),
    UNIQUE (class_id, tier_id),
    UNIQUE (school_id, tier_id)
);
CREATE INDEX picks_by_tier ON picks (tier_id);

-- "Four days in five" is rounded up, except where finishers already have certificates by the number that was rounded down.
ALTER TABLE campaigns ADD COLUMN finish_rounds_down BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE campaigns SET finish_rounds_down = TRUE WHERE results_id <> 0;
