-- +goose Up
-- A coordinator's or a teacher's certificate as it was last printed, so that its QR code outlasts their role and their account.
CREATE TABLE staff_certificates (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    staff_id    BIGINT NOT NULL REFERENCES staff (id) ON DELETE CASCADE,
    coordinator BOOLEAN NOT NULL,
    name        TEXT NOT NULL,
    school_id   BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    class_ids   TEXT NOT NULL, -- JSON
    PRIMARY KEY (campaign_id, staff_id, coordinator)
);
