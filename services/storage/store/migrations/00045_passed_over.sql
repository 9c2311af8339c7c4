-- +goose Up
-- The students whom a grant passed over, since another had given them the day. It takes over if that one is reversed, whatever has
-- become of their class or school. A grant to the city covers everyone, and needs no rows.
CREATE TABLE passed_over (
    student_id   BIGINT NOT NULL REFERENCES students (id) ON DELETE CASCADE,
    day_grant_id BIGINT NOT NULL REFERENCES day_grants (id) ON DELETE CASCADE,
    PRIMARY KEY (student_id, day_grant_id)
) CLUSTERED;
CREATE INDEX passed_over_by_grant ON passed_over (day_grant_id);

INSERT INTO passed_over (student_id, day_grant_id)
SELECT DISTINCT s.id, g.id
FROM day_grants g
JOIN day_grants other ON other.campaign_id = g.campaign_id AND other.day = g.day AND other.id <> g.id
JOIN entries e ON e.campaign_id = other.campaign_id AND e.day = other.day AND e.arrival = 0 AND e.made_at = other.mark
JOIN students s ON s.id = e.student_id
JOIN schools ON schools.id = s.school_id
WHERE g.district <> '' AND g.district = schools.district OR g.class_id = s.class_id OR g.class_id = 0 AND g.school_id = s.school_id;
