-- +goose Up
-- A deleted campaign keeps its row until its students are gone, which takes many transactions.
ALTER TABLE campaigns ADD COLUMN deleting BOOLEAN NOT NULL DEFAULT FALSE;
