-- +goose Up

-- Whom to ring. A number is kept by school, so that inviting an account reveals nothing that another school knows.
CREATE TABLE school_contacts (
    school_id BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    staff_id  BIGINT NOT NULL, -- 0 for a contact who has no role in the school
    name      TEXT NOT NULL,   -- empty unless staff_id is 0
    numbers   TEXT NOT NULL,   -- a JSON array
    PRIMARY KEY (school_id, staff_id, name)
);
CREATE INDEX school_contacts_by_staff ON school_contacts (staff_id);
