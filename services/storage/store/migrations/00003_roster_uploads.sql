-- A file between its upload and its import, in encrypted parts. Only the uploader's form has the key.
CREATE TABLE roster_uploads (
    id         TEXT NOT NULL,
    position   INTEGER NOT NULL,
    staff_id   BIGINT NOT NULL REFERENCES staff (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    body       BYTEA NOT NULL,
    PRIMARY KEY (id, position)
);
