-- +goose Up
-- The places that a lock keeps for a school's divisions, as JSON. They are stored by grade, since divisions can be redrawn.
ALTER TABLE schools ADD COLUMN kept_by_grade TEXT NOT NULL DEFAULT 'null';
