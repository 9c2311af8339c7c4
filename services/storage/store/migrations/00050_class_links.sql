-- +goose Up
-- The link of a class that was merged away leads to the class that remains, until that class's link is replaced.
CREATE TABLE former_class_links (
    former_id      BIGINT NOT NULL PRIMARY KEY,
    former_version BIGINT NOT NULL,
    class_id       BIGINT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    class_version  BIGINT NOT NULL -- the remaining class's link_version at the merger
);
CREATE INDEX former_class_links_by_class ON former_class_links (class_id);

ALTER TABLE campaigns ADD COLUMN sign_up BOOLEAN NOT NULL DEFAULT FALSE;

-- Schools that families missed on the sign-up page. Nothing says who asked.
CREATE TABLE wanted_schools (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    folded      TEXT NOT NULL, -- the district and the name, so that spellings are counted together
    name        TEXT NOT NULL, -- as first typed
    district    TEXT NOT NULL,
    families    BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, folded)
);
