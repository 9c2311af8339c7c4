package store

import (
	"context"
	"slices"

	"daka/services/domain/model"
)

const insertAudit = `
	INSERT INTO audit_log (at, actor, action, campaign_id, student_id, detail) VALUES ($1, $2, $3, $4, $5, $6)`

func auditValues(e model.AuditEntry) []any {
	return []any{e.At, e.Actor, e.Action, e.CampaignID, e.StudentID, e.Detail}
}

// Audit appends to the audit log.
func (tx *Tx) Audit(ctx context.Context, e model.AuditEntry) error {
	return tx.exec(ctx, insertAudit, auditValues(e)...)
}

// Audit records an action that changes nothing else, such as an export.
func (db *DB) Audit(ctx context.Context, e model.AuditEntry) error {
	return db.Write(ctx, func(tx *Tx) error { return tx.Audit(ctx, e) })
}

// AuditFilter narrows the audit log. A zero field matches everything.
type AuditFilter struct {
	CampaignID    int64
	Actor, Action string
	StudentID     int64
	Student       SearchWord
	From, Before  int64 // Unix milliseconds
}

// AuditLog returns one page of the log, the newest first.
func (q Queries) AuditLog(ctx context.Context, filter AuditFilter, page int) (model.Paged[model.AuditLine], error) {
	var where whereClause
	addIfSet(&where, "a.campaign_id = ", filter.CampaignID)
	addIfSet(&where, "a.actor = ", filter.Actor)
	addIfSet(&where, "a.action = ", filter.Action)
	if filter.StudentID != 0 {
		id := where.bind(filter.StudentID)
		where.conditions = append(where.conditions,
			"a.student_id IN (SELECT CAST("+id+" AS BIGINT) UNION ALL SELECT former_id FROM merged_students WHERE student_id = "+id+")")
	}
	addIfSet(&where, "a.at >= ", filter.From)
	addIfSet(&where, "a.at < ", filter.Before)
	if filter.Student.Text != "" {
		where.addWord(q.dialect, filter.Student)
	}
	query := `
		SELECT a.id, a.at, a.actor, a.action, a.campaign_id, coalesce(merged.student_id, a.student_id), a.detail,
		       coalesce(s.name, ''), coalesce(r.reason, cr.reason, '')
		FROM audit_log a
		LEFT JOIN merged_students merged ON merged.former_id = a.student_id
		LEFT JOIN students s ON s.id = coalesce(merged.student_id, a.student_id)
		LEFT JOIN schools ON schools.id = s.school_id
		LEFT JOIN classes ON classes.id = s.class_id
		LEFT JOIN audit_reasons r ON r.audit_id = a.id
		LEFT JOIN campaign_reasons cr ON cr.audit_id = a.id` + where.text() + ` ORDER BY a.id DESC` + where.page(page)
	return paged(ctx, q.unprepared(), page, func(l *model.AuditLine) []any {
		return []any{&l.ID, &l.At, &l.Actor, &l.Action, &l.CampaignID, &l.StudentID, &l.Detail, &l.StudentName, &l.Reason}
	}, query, where.args...)
}

// AuditChoices lists the actors and the actions that the log holds, each sorted.
func (q Queries) AuditChoices(ctx context.Context) (actors, actions []string, err error) {
	err = each(ctx, q, func(e *model.AuditEntry) []any { return []any{&e.Actor, &e.Action} }, func(e model.AuditEntry) error {
		actors = append(actors, e.Actor)
		actions = append(actions, e.Action)
		return nil
	}, `SELECT DISTINCT actor, action FROM audit_log`)
	if err != nil {
		return nil, nil, err
	}
	slices.Sort(actors)
	slices.Sort(actions)
	return slices.Compact(actors), slices.Compact(actions), nil
}
