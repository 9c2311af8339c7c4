-- +goose Up
-- A day that staff made good for the city, a district, a school or a class. It outlasts its school and class, so that it can be reversed.
CREATE TABLE day_grants (
    id              SERIAL_KEY,
    campaign_id     BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day             INTEGER NOT NULL,
    district        TEXT NOT NULL,   -- empty unless it is for a whole district
    school_id       BIGINT NOT NULL, -- 0 for a district or the city
    class_id        BIGINT NOT NULL, -- 0 unless it is for one class
    place           TEXT NOT NULL,   -- as it was named then; empty for the city
    credits         BIGINT NOT NULL,
    mark            BIGINT NOT NULL, -- the made_at of its entries
    students        BIGINT NOT NULL,
    revision        BIGINT NOT NULL,
    made_at         BIGINT NOT NULL,
    made_by         TEXT NOT NULL,
    reason          TEXT NOT NULL,
    reversed_at     BIGINT NOT NULL,
    reversed_by     TEXT NOT NULL,
    reversal_reason TEXT NOT NULL,
    UNIQUE (campaign_id, day, mark)
);

-- Reversing a granted day (source 10) undoes no check-in either.
DROP INDEX entries_voiding;
CREATE INDEX entries_voiding ON entries (campaign_id, day) WHERE kind = 3 AND source <> 8 AND source <> 10;
