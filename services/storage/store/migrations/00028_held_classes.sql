-- +goose Up
-- The figures that public boards show for a class until midnight, after one of its students was deleted, moved, merged or disqualified.
CREATE TABLE held_classes (
    class_id    BIGINT NOT NULL REFERENCES classes (id) ON DELETE CASCADE,
    period      TEXT NOT NULL,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    basis       TEXT NOT NULL,
    held_at     BIGINT NOT NULL,
    enrolled    BIGINT NOT NULL,
    credits     BIGINT NOT NULL,
    days        BIGINT NOT NULL,
    PRIMARY KEY (class_id, period)
);
CREATE INDEX held_classes_by_period ON held_classes (campaign_id, period);
