-- Who made the link that set the password, and so could have chosen it: an account, 0 if only the mailbox or the
-- command line saw the link, or -1 if that isn't known.
ALTER TABLE staff ADD COLUMN link_maker BIGINT NOT NULL DEFAULT 0;

-- Of earlier passwords, the audit log tells which links only present administrators can have seen. A teacher's never
-- are among them, since their coordinator could download the link.
UPDATE staff SET link_maker = -1 WHERE id IN (SELECT staff_id FROM grants WHERE class_id IS NOT NULL);

CREATE TEMPORARY TABLE link_acts AS
SELECT action, campaign_id, detail || ' ' AS email, actor,
       actor = 'command line' OR actor IN (SELECT email FROM staff WHERE administrator) AS by_administrator
FROM audit_log
WHERE action IN ('invite_administrator', 'invite_coordinator', 'invite_teacher', 'invite_editor', 'invite_observer',
                 'staff_reset', 'export_invitations');

-- for SQLite
UPDATE link_acts SET email = substr(email, 1, instr(email, ' ') - 1);

-- for PostgreSQL
UPDATE link_acts SET email = split_part(email, ' ', 1);

-- for both
UPDATE staff SET link_maker = -1 WHERE email IN (
    SELECT email FROM link_acts
    WHERE action = 'invite_teacher' OR NOT by_administrator OR campaign_id IN (
        SELECT campaign_id FROM link_acts
        WHERE action = 'export_invitations' AND NOT by_administrator
          AND actor IN (SELECT email FROM link_acts WHERE action = 'invite_administrator'
                        UNION SELECT actor FROM link_acts WHERE action = 'invite_coordinator'
                        UNION SELECT detail FROM audit_log WHERE action = 'remove_administrator')));

DROP TABLE link_acts;
