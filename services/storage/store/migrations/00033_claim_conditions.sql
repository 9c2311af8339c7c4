-- +goose Up
-- The reward's conditions at the time of the claim. Those of earlier claims aren't known.
ALTER TABLE claims ADD COLUMN min_days INTEGER NOT NULL DEFAULT 0;
ALTER TABLE claims ADD COLUMN min_run INTEGER NOT NULL DEFAULT 0;
