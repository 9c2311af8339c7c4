-- +goose Up
-- A day's students are listed from this index alone. SQLite's holds them already, as part of the primary key.
-- for PostgreSQL
DROP INDEX entries_by_arrival;
CREATE INDEX entries_by_arrival ON entries (campaign_id, day, arrival, made_at) INCLUDE (student_id);
