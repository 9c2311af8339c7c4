-- +goose Up
-- The picture that grows with a child's days.
ALTER TABLE campaigns ADD COLUMN look TEXT NOT NULL DEFAULT 'tree';
