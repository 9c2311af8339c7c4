-- +goose Up
-- With these, a day's check-ins are counted up to any hour without reading their rows.
DROP INDEX entries_by_arrival;
CREATE INDEX entries_by_arrival ON entries (campaign_id, day, arrival, made_at);
-- The voids that can undo a check-in. A regrade's void (source 8) never does.
CREATE INDEX entries_voiding ON entries (campaign_id, day) WHERE kind = 3 AND source <> 8;
CREATE INDEX students_disqualified ON students (campaign_id) WHERE disqualified;
