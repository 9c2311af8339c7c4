-- +goose Up
-- Who publishes bulletins: 'automatic' or 'editor'.
ALTER TABLE campaigns ADD COLUMN bulletin_mode TEXT NOT NULL DEFAULT 'automatic';
ALTER TABLE campaigns ADD COLUMN bulletin_revision BIGINT NOT NULL DEFAULT 0;

-- One row for each day or week whose bulletin has been published or withdrawn.
CREATE TABLE bulletins (
    id                 SERIAL_KEY,
    campaign_id        BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    period             TEXT NOT NULL,
    editions           INTEGER NOT NULL DEFAULT 0,
    withdrawn          BOOLEAN NOT NULL DEFAULT FALSE,
    withdrawn_editions INTEGER NOT NULL DEFAULT 0, -- the editions up to this one stay withdrawn, even after a later one is published
    outdated           BOOLEAN NOT NULL DEFAULT FALSE,
    accepted           TEXT NOT NULL DEFAULT '',   -- a digest of newer figures that an editor chose not to publish
    UNIQUE (campaign_id, period)
);

-- An edition is never changed.
CREATE TABLE bulletin_editions (
    bulletin_id  BIGINT NOT NULL REFERENCES bulletins (id) ON DELETE CASCADE,
    number       INTEGER NOT NULL,
    published_at BIGINT NOT NULL,
    content      TEXT NOT NULL, -- JSON, which names no child
    PRIMARY KEY (bulletin_id, number)
);
