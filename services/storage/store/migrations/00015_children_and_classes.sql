-- A child belongs to the installation, and is a student in each campaign that they take part in.
CREATE TABLE children (
    id              SERIAL_KEY,
    sealed_code     BYTEA NOT NULL UNIQUE,
    session_version BIGINT NOT NULL DEFAULT 1
);
INSERT INTO children (sealed_code, session_version) SELECT sealed_code, session_version FROM students ORDER BY id;

-- Students without a class share one whose label is empty. migrate.go reads the grades from the labels.
CREATE TABLE classes (
    id        SERIAL_KEY,
    school_id BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    label     TEXT NOT NULL,
    grade     INTEGER NOT NULL DEFAULT 0, -- 0 if unknown, as is the number
    number    INTEGER NOT NULL DEFAULT 0,
    UNIQUE (school_id, label)
);
INSERT INTO classes (school_id, label)
SELECT school_id, class FROM students UNION SELECT school_id, class FROM grants WHERE class <> '' ORDER BY 1, 2;

-- A teacher has a row for each class. A coordinator has one, without a class.
CREATE TABLE new_grants (
    staff_id  BIGINT NOT NULL REFERENCES staff (id) ON DELETE CASCADE,
    school_id BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    class_id  BIGINT REFERENCES classes (id)
);
INSERT INTO new_grants (staff_id, school_id, class_id)
SELECT g.staff_id, g.school_id, c.id
FROM grants g LEFT JOIN classes c ON c.school_id = g.school_id AND c.label = g.class AND g.class <> '';
DROP TABLE grants;
ALTER TABLE new_grants RENAME TO grants;
CREATE UNIQUE INDEX grants_by_staff ON grants (staff_id, school_id, coalesce(class_id, 0));
CREATE INDEX grants_by_school ON grants (school_id);
CREATE INDEX grants_by_class ON grants (class_id);

-- for PostgreSQL
ALTER TABLE students ADD COLUMN child_id BIGINT REFERENCES children (id), ADD COLUMN class_id BIGINT REFERENCES classes (id);
UPDATE students s SET child_id = children.id, class_id = classes.id
FROM children, classes
WHERE children.sealed_code = s.sealed_code AND classes.school_id = s.school_id AND classes.label = s.class;
ALTER TABLE students
    ALTER COLUMN child_id SET NOT NULL, ALTER COLUMN class_id SET NOT NULL,
    DROP COLUMN class, DROP COLUMN sealed_code, DROP COLUMN session_version;

-- for SQLite
-- It can't drop a unique column, so the table is made anew. Dropping the old one would cascade to the ledger,
-- so its ids first step aside. The commit fails unless every reference has found its student again.
PRAGMA defer_foreign_keys = ON;
CREATE TABLE old_students AS SELECT * FROM students;
UPDATE sqlite_sequence SET name = 'former students' WHERE name = 'students';
UPDATE students SET id = -id;
DROP TABLE students;
CREATE TABLE students (
    id           SERIAL_KEY,
    campaign_id  BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    school_id    BIGINT NOT NULL REFERENCES schools (id),
    number       TEXT NOT NULL,
    number_hash  TEXT NOT NULL, -- of a national ID, whose last four are all that number holds
    name         TEXT NOT NULL,
    consented_at BIGINT NOT NULL DEFAULT 0,
    public_name  BOOLEAN NOT NULL DEFAULT FALSE,
    disqualified BOOLEAN NOT NULL DEFAULT FALSE,
    signed_in_at BIGINT NOT NULL DEFAULT 0,
    joined_at    BIGINT NOT NULL DEFAULT 0,
    child_id     BIGINT NOT NULL REFERENCES children (id),
    class_id     BIGINT NOT NULL REFERENCES classes (id)
);
UPDATE sqlite_sequence SET name = 'students' WHERE name = 'former students';
INSERT INTO students
SELECT s.id, s.campaign_id, s.school_id, s.number, s.number_hash, s.name,
       s.consented_at, s.public_name, s.disqualified, s.signed_in_at, s.joined_at, children.id, classes.id
FROM old_students s
JOIN children ON children.sealed_code = s.sealed_code
JOIN classes ON classes.school_id = s.school_id AND classes.label = s.class
ORDER BY s.id;
DROP TABLE old_students;
CREATE INDEX students_by_campaign ON students (campaign_id, id);
CREATE INDEX students_by_number ON students (school_id, lower(replace(number, ' ', '')));

-- for both
CREATE INDEX students_by_class ON students (class_id);
CREATE UNIQUE INDEX students_by_child ON students (child_id, campaign_id);

-- When two records of one child are merged, the code and the sign-ins of the one that goes lead to the other.
CREATE TABLE spare_codes (
    sealed_code BYTEA PRIMARY KEY,
    child_id    BIGINT NOT NULL REFERENCES children (id) ON DELETE CASCADE
);
CREATE INDEX spare_codes_by_child ON spare_codes (child_id);

CREATE TABLE merged_students (
    former_id       BIGINT PRIMARY KEY,
    student_id      BIGINT NOT NULL REFERENCES students (id) ON DELETE CASCADE,
    session_version BIGINT NOT NULL
);
CREATE INDEX merged_students_by_student ON merged_students (student_id);

-- What staff have corrected by hand, by which a school's old file and old links are still understood.
CREATE TABLE former_details (
    student_id  BIGINT NOT NULL REFERENCES students (id) ON DELETE CASCADE,
    school      TEXT NOT NULL,
    class       TEXT NOT NULL,
    number      TEXT NOT NULL,
    number_hash TEXT NOT NULL,
    name        TEXT NOT NULL,
    PRIMARY KEY (student_id, school, class, number, number_hash, name)
);

CREATE TABLE former_labels (
    class_id BIGINT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    label    TEXT NOT NULL,
    PRIMARY KEY (class_id, label)
);

CREATE TABLE former_schools (
    school_id BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    former_id BIGINT NOT NULL, -- the same, unless that school was merged into this one
    name      TEXT NOT NULL,
    PRIMARY KEY (school_id, former_id, name)
);
