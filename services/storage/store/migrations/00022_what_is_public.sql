-- Public pages name no school that has fewer students than this.
ALTER TABLE campaigns ADD COLUMN min_named_school INTEGER NOT NULL DEFAULT 5;
-- Public class boards count those who joined by link from the next midnight on.
CREATE INDEX students_joined ON students (class_id, joined_at) WHERE joined_at <> 0;

-- Like audit_reasons, for an action on no one student. A typed reason may name a child, so it goes with the purge.
CREATE TABLE campaign_reasons (
    audit_id    BIGINT PRIMARY KEY REFERENCES audit_log (id),
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    reason      TEXT NOT NULL
);
CREATE INDEX campaign_reasons_by_campaign ON campaign_reasons (campaign_id);

-- The log itself held the reasons of reopenings, and of rulings that touched no student.
INSERT INTO campaign_reasons (audit_id, campaign_id, reason)
SELECT id, campaign_id, detail FROM audit_log
WHERE action = 'results_reopen' AND campaign_id IN (SELECT id FROM campaigns WHERE purged_at = 0);
UPDATE audit_log SET detail = '' WHERE action = 'results_reopen';

-- for SQLite
INSERT INTO campaign_reasons (audit_id, campaign_id, reason)
SELECT id, campaign_id, substr(detail, instr(detail, ': ') + 2) FROM audit_log
WHERE substr(action, 1, 7) = 'review_' AND student_id = 0 AND instr(detail, ': ') > 0
  AND campaign_id IN (SELECT id FROM campaigns WHERE purged_at = 0);
UPDATE audit_log SET detail = substr(detail, 1, instr(detail, ': ') - 1)
WHERE substr(action, 1, 7) = 'review_' AND student_id = 0 AND instr(detail, ': ') > 0;

-- for PostgreSQL
INSERT INTO campaign_reasons (audit_id, campaign_id, reason)
SELECT id, campaign_id, substr(detail, strpos(detail, ': ') + 2) FROM audit_log
WHERE substr(action, 1, 7) = 'review_' AND student_id = 0 AND strpos(detail, ': ') > 0
  AND campaign_id IN (SELECT id FROM campaigns WHERE purged_at = 0);
UPDATE audit_log SET detail = substr(detail, 1, strpos(detail, ': ') - 1)
WHERE substr(action, 1, 7) = 'review_' AND student_id = 0 AND strpos(detail, ': ') > 0;

-- for both
-- A ruling touched a child who has been deleted if a line that it logged, within a minute of its own time, has lost its reason.
UPDATE rulings SET reason = '', reversal_reason = '' WHERE id IN (
    SELECT r.id FROM audit_log a JOIN rulings r ON r.campaign_id = a.campaign_id AND a.action = 'review_' || r.kind
    WHERE a.student_id <> 0 AND a.at BETWEEN r.made_at - 1000 AND r.made_at + 60000
      AND NOT EXISTS (SELECT 1 FROM audit_reasons WHERE audit_id = a.id));
UPDATE entries SET reason = '' WHERE source = 9 AND student_id IN (
    SELECT student_id FROM ruled_students JOIN rulings ON rulings.id = ruling_id WHERE rulings.reason = '')
  AND NOT EXISTS (
    SELECT 1 FROM ruled_students s JOIN rulings r ON r.id = s.ruling_id
    WHERE s.student_id = entries.student_id AND entries.reason IN (r.reason, r.reversal_reason));
UPDATE audit_reasons SET reason = '' WHERE student_id IN (
    SELECT student_id FROM ruled_students JOIN rulings ON rulings.id = ruling_id WHERE rulings.reason = '')
  AND (SELECT substr(action, 1, 7) FROM audit_log WHERE id = audit_id) = 'review_'
  AND NOT EXISTS (
    SELECT 1 FROM ruled_students s JOIN rulings r ON r.id = s.ruling_id
    WHERE s.student_id = audit_reasons.student_id AND audit_reasons.reason IN (r.reason, r.reversal_reason));
