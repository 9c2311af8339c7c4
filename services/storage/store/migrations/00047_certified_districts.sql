-- +goose Up
-- The districts that certificates were given to before results were reopened, as JSON: each one's name, by the number in its token.
ALTER TABLE campaigns ADD COLUMN certified_districts TEXT NOT NULL DEFAULT 'null';
