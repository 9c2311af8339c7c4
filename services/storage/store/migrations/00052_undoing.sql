-- +goose Up
-- More of what an admitted phone did, so that undoing its admission can take that back.
ALTER TABLE readings ADD COLUMN admission_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE claims ADD COLUMN admission_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE students ADD COLUMN name_admission_id BIGINT NOT NULL DEFAULT 0;

-- Whether the child has also signed in without an admission, before this one or since.
ALTER TABLE admissions ADD COLUMN code_used BOOLEAN NOT NULL DEFAULT FALSE;

-- Whether a phone had signed in to the record that is gone. That isn't known of earlier rows.
ALTER TABLE former_sign_ins ADD COLUMN used BOOLEAN NOT NULL DEFAULT TRUE;
