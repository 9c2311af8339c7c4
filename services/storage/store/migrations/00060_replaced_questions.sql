-- +goose Up
-- The question that took this one's place, or 0; -1 once that one is deleted.
-- A replaced question stays for the answers that it got, and is dealt no more.
ALTER TABLE bank_questions ADD COLUMN replaced_by BIGINT NOT NULL DEFAULT 0;
