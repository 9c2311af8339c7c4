-- One row for each act that took access or data away. Files outside the database mirror these rows,
-- so that a restore can repeat the acts that its backup lacks.
CREATE TABLE restore_notes (
    id               TEXT PRIMARY KEY,
    at               BIGINT NOT NULL,
    act              TEXT NOT NULL,
    subject          TEXT NOT NULL,  -- JSON, of ids only
    copies_expire_at BIGINT NOT NULL -- of a deletion: when the scheduled backups from before it must be gone; else 0
);

-- Every folder that a server has taken scheduled backups into.
CREATE TABLE backup_folders (
    data_dir TEXT NOT NULL, -- that server's, so that a copy of the installation leaves the original's backups alone
    path     TEXT NOT NULL,
    kept_for BIGINT NOT NULL, -- milliseconds
    PRIMARY KEY (data_dir, path)
);
