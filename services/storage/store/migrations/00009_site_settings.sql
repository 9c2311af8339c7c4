CREATE TABLE site_settings (
    singleton INTEGER PRIMARY KEY CHECK (singleton = 1),
    name      TEXT NOT NULL DEFAULT '',
    contact   TEXT NOT NULL DEFAULT '',
    privacy   TEXT NOT NULL DEFAULT '',
    icp       TEXT NOT NULL DEFAULT '',
    police    TEXT NOT NULL DEFAULT '', -- the public-security filing number
    logo_tag  TEXT NOT NULL DEFAULT '', -- changes with the logo; empty if there is none
    logo      BYTEA
);
INSERT INTO site_settings (singleton) VALUES (1);

-- Text files at the site's root, which prove to other services who owns the domain.
CREATE TABLE root_files (
    name    TEXT PRIMARY KEY,
    content TEXT NOT NULL
);
