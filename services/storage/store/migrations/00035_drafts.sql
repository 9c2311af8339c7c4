-- +goose Up
-- Only its staff see a draft. An archived campaign is off the lists.
ALTER TABLE campaigns ADD COLUMN draft BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE campaigns ADD COLUMN archived BOOLEAN NOT NULL DEFAULT FALSE;
