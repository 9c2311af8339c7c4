-- Divisions and earlier credits are JSON.
ALTER TABLE campaigns ADD COLUMN divisions TEXT NOT NULL DEFAULT '[]';
ALTER TABLE campaigns ADD COLUMN earlier_credits TEXT NOT NULL DEFAULT '[]';
ALTER TABLE campaigns ADD COLUMN class_boards TEXT NOT NULL DEFAULT 'school';
-- The mode of publishing that holds until frozen_at.
ALTER TABLE campaigns ADD COLUMN before_freeze TEXT NOT NULL DEFAULT 'live';
-- The cut-off that readers had seen when the settings were last saved.
ALTER TABLE campaigns ADD COLUMN shown_until BIGINT NOT NULL DEFAULT 0;
-- Keeps the order within ties from telling anything of students' ids.
ALTER TABLE campaigns ADD COLUMN tie_salt BIGINT NOT NULL DEFAULT 0;

-- for SQLite
UPDATE campaigns SET tie_salt = random() | 1;

-- for PostgreSQL
UPDATE campaigns SET tie_salt = CAST(random() * 9e15 AS BIGINT) | 1;

-- for both
ALTER TABLE students ADD COLUMN added_at BIGINT NOT NULL DEFAULT 0;
DROP INDEX students_by_class;
CREATE INDEX students_by_class ON students (class_id, added_at);

-- The first day whose entries changed. 0 stands for all.
ALTER TABLE changes ADD COLUMN from_day INTEGER NOT NULL DEFAULT 0;

-- The name of a district or a division is in other sites' pages, so it leads on after it is replaced.
CREATE TABLE former_groups (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    grouped_by  TEXT NOT NULL,
    name        TEXT NOT NULL,
    successor   TEXT NOT NULL,
    PRIMARY KEY (campaign_id, grouped_by, name)
);

-- The scores of closed periods. Like the boards they are made from the ledger, and so are in no backup.
CREATE TABLE seals (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    generation  BIGINT NOT NULL, -- of the rebuild that began them
    period      TEXT NOT NULL,
    shard       BIGINT NOT NULL, -- a range of students' ids
    sequence    BIGINT NOT NULL, -- of the refresh that last corrected them
    scores      BYTEA NOT NULL,
    PRIMARY KEY (campaign_id, generation, period, shard)
);

-- A generation's seals are all there for as long as it has a row here.
CREATE TABLE sealings (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    generation  BIGINT NOT NULL,
    PRIMARY KEY (campaign_id, generation)
);

-- A job fills these in for the snapshots that are older than they are. Until then, classes is null.
ALTER TABLE results ADD COLUMN classes TEXT NOT NULL DEFAULT 'null';
ALTER TABLE result_tables ADD COLUMN parts BYTEA;
ALTER TABLE result_tables ADD COLUMN part_leaders BYTEA;
ALTER TABLE placings ADD COLUMN attended BYTEA;
ALTER TABLE placings ADD COLUMN division INTEGER NOT NULL DEFAULT 0;
ALTER TABLE placings ADD COLUMN label TEXT NOT NULL DEFAULT '';
CREATE INDEX placings_won ON placings (results_id, member_id) WHERE tier_id > 0;
