-- +goose Up
-- The names of the divisions that certificates were given in before results were reopened, one a line.
ALTER TABLE campaigns ADD COLUMN certified_divisions TEXT NOT NULL DEFAULT '';
