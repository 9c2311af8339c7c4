-- A task belongs to a division by name; '' is everyone else. Its grade is now only the key by which answers refer to it.
ALTER TABLE tasks ADD COLUMN division TEXT NOT NULL DEFAULT '';
-- Differs after each write of the task.
ALTER TABLE tasks ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- for SQLite
UPDATE tasks SET division = coalesce((
    SELECT d.value ->> 'name' FROM campaigns c, json_each(c.divisions) d
    WHERE c.id = tasks.campaign_id AND tasks.grade BETWEEN d.value ->> 'from' AND d.value ->> 'to'), '')
WHERE grade > 0;

-- for PostgreSQL
UPDATE tasks SET division = coalesce((
    SELECT d.value ->> 'name'
    FROM campaigns c, json_array_elements(CAST(nullif(c.divisions, 'null') AS JSON)) d
    WHERE c.id = tasks.campaign_id AND tasks.grade BETWEEN CAST(d.value ->> 'from' AS INTEGER) AND CAST(d.value ->> 'to' AS INTEGER)), '')
WHERE grade > 0;

-- for both
-- Redrawn divisions hid the tasks whose grade was in none, or that shared a division with a lower grade's.
-- Those are set aside under a name such as #4.
UPDATE tasks SET division = '#' || CAST(grade AS TEXT)
WHERE grade > 0 AND (division = '' OR EXISTS (
    SELECT 1 FROM tasks shown
    WHERE shown.campaign_id = tasks.campaign_id AND shown.day = tasks.day AND shown.division = tasks.division AND shown.grade < tasks.grade));
CREATE UNIQUE INDEX tasks_by_division ON tasks (campaign_id, day, division);

-- Confirming results could cut a re-marking short, and they may have been reopened since.
INSERT INTO remarkings (campaign_id, day, staff_id, due_at)
SELECT DISTINCT t.campaign_id, t.day, 0, 0 FROM tasks t
JOIN arrivals a ON a.campaign_id = t.campaign_id AND a.day = t.day
JOIN campaigns c ON c.id = t.campaign_id
WHERE c.results_id = 0
ON CONFLICT DO NOTHING;
