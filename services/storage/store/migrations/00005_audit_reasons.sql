-- A typed reason may name a child. The log outlives the child, so the reason is kept apart and goes with them.
CREATE TABLE audit_reasons (
    audit_id   BIGINT PRIMARY KEY REFERENCES audit_log (id),
    student_id BIGINT NOT NULL REFERENCES students (id) ON DELETE CASCADE,
    reason     TEXT NOT NULL
);
CREATE INDEX audit_reasons_by_student ON audit_reasons (student_id);

CREATE INDEX audit_log_by_student ON audit_log (student_id, id);
