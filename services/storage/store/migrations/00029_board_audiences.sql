-- +goose Up
-- Who sees each kind of board, as class_boards says for classes.
ALTER TABLE campaigns ADD COLUMN student_boards TEXT NOT NULL DEFAULT 'public';
ALTER TABLE campaigns ADD COLUMN school_boards TEXT NOT NULL DEFAULT 'public';
ALTER TABLE campaigns ADD COLUMN per_student_boards TEXT NOT NULL DEFAULT 'public';
ALTER TABLE campaigns ADD COLUMN participation_boards TEXT NOT NULL DEFAULT 'public';
ALTER TABLE campaigns ADD COLUMN district_boards TEXT NOT NULL DEFAULT 'public';
