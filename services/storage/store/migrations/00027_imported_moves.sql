-- +goose Up
-- Marks the details that a student had before an import moved them. A later file may undo such a move, unlike a correction by hand.
ALTER TABLE former_details ADD COLUMN imported BOOLEAN NOT NULL DEFAULT FALSE;
