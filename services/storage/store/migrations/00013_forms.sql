-- One row for each form that changed something, so that a repeat gets the first outcome.
CREATE TABLE form_receipts (
    id         BYTEA PRIMARY KEY, -- a keyed hash of the form, with its random token
    request    TEXT NOT NULL,     -- the one request that may carry the form out
    written_at BIGINT NOT NULL,
    answered   BOOLEAN NOT NULL DEFAULT FALSE,
    reply      BYTEA              -- encrypted with the form itself, and dropped long before the row
);
CREATE INDEX form_receipts_by_age ON form_receipts (written_at);

ALTER TABLE site_settings ADD COLUMN privacy_english TEXT NOT NULL DEFAULT '';
