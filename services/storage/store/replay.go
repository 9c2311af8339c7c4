package store

import (
	"context"
	"slices"

	"daka/services/domain/model"
)

// The methods in this file serve only to replay restore notes on a database that was restored from a backup.

// StopNoting keeps the rest of the transaction from making restore notes, since the acts that it replays have notes already.
func (tx *Tx) StopNoting() { tx.now = nil }

// EndStaffSessions signs all staff out. It raises session versions by a lot, since cookies issued after the backup hold the next few.
func (tx *Tx) EndStaffSessions(ctx context.Context) error {
	return tx.exec(ctx, `UPDATE staff SET session_version = session_version + $1`, idGap())
}

// SkipIDs advances every table's next ID by idGap, as a restore does.
func (tx *Tx) SkipIDs(ctx context.Context) error {
	tables, err := tx.Tables(ctx)
	if err != nil {
		return err
	}
	loader := Loader{tx: tx}
	for _, table := range tables {
		if err := loader.Finish(ctx, table, table.LastID); err != nil {
			return err
		}
	}
	return nil
}

// NotedStudents lists the students of a restore note who exist in this database.
func (q Queries) NotedStudents(ctx context.Context, subject NoteSubject) ([]model.Student, error) {
	return all(ctx, q, studentFields, selectStudents+` WHERE s.id`+q.dialect.in("$1")+` AND s.added_at <= $2 ORDER BY s.id`,
		q.dialect.list(subject.IDs), subject.AddedBy)
}

// LastAdded returns when a campaign's newest student was added, or 0.
func (q Queries) LastAdded(ctx context.Context, campaignID int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT coalesce(max(added_at), 0) FROM students WHERE campaign_id = $1`, campaignID)
}

// KeepOnlyRoles takes from an account every role that kept doesn't cover, and reports whether there was any.
func (tx *Tx) KeepOnlyRoles(ctx context.Context, staff model.Staff, kept Roles) (bool, error) {
	if kept.Administrator {
		return false, nil
	}
	if err := tx.SetAdministrator(ctx, staff.ID, false); err != nil {
		return false, err
	}
	among := func(ids []int64) any { return tx.dialect.list(append([]int64{}, ids...)) } // a nil list would be NULL
	lostGrant, err := tx.affects(ctx, `
		DELETE FROM grants
		WHERE staff_id = $1 AND NOT (school_id`+tx.dialect.in("$2")+`) AND NOT (coalesce(class_id, 0)`+tx.dialect.in("$3")+`)`,
		staff.ID, among(kept.Schools), among(kept.Classes))
	if err != nil {
		return false, err
	}
	lostAssignment, err := tx.affects(ctx, `DELETE FROM duties WHERE staff_id = $1 AND NOT (campaign_id`+tx.dialect.in("$2")+`)`,
		staff.ID, among(kept.Campaigns))
	if err != nil {
		return false, err
	}
	return staff.Administrator || lostGrant || lostAssignment, nil
}

// BlockPassword replaces an account's password with a hash that nothing matches. An empty hash would make it an open invitation.
func (tx *Tx) BlockPassword(ctx context.Context, staffID int64) error {
	if err := tx.UnlinkStaffWeChat(ctx, staffID); err != nil {
		return err
	}
	return tx.exec(ctx, `UPDATE staff SET password_hash = 'void' WHERE id = $1 AND password_hash <> ''`, staffID)
}

// DeleteByDigest replays an act from digestKeys: it deletes the rows whose digestID is in ids, and counts them.
func (tx *Tx) DeleteByDigest(ctx context.Context, act Act, ids []int64) (deleted int, err error) {
	of := digestKeys[act]
	sorted := slices.Sorted(slices.Values(ids))
	keys, err := all(ctx, tx.Queries, singleColumn[any], `SELECT `+of.column+` FROM `+of.table)
	if err != nil {
		return 0, err
	}
	for _, key := range keys {
		content, _ := key.([]byte)
		if text, isText := key.(string); isText {
			content = []byte(text)
		}
		if _, noted := slices.BinarySearch(sorted, digestID(content)); !noted {
			continue
		}
		if err := tx.exec(ctx, `DELETE FROM `+of.table+` WHERE `+of.column+` = $1`, key); err != nil {
			return deleted, err
		}
		deleted++
	}
	return deleted, nil
}

// RepeatOnRow runs the statement that rowStatements has for an act, and reports whether it changed anything.
func (tx *Tx) RepeatOnRow(ctx context.Context, act Act, id int64) (bool, error) {
	return tx.affects(ctx, rowStatements[act], id)
}

// RevokeKeyAgain revokes a partner's key, and reports whether it was working.
func (tx *Tx) RevokeKeyAgain(ctx context.Context, id, at int64) (bool, error) {
	return tx.affects(ctx, `UPDATE partner_keys SET revoked_at = $2 WHERE id = $1 AND revoked_at = 0`, id, at)
}

// WithdrawNameAgain takes one student's name off the boards, and reports whether it was on them.
func (tx *Tx) WithdrawNameAgain(ctx context.Context, s model.Student) (bool, error) {
	if !s.PublicName {
		return false, nil
	}
	if err := tx.Edited(ctx, s.CampaignID, ContentEdit()); err != nil {
		return false, err
	}
	return tx.affects(ctx, `UPDATE students SET public_name = FALSE WHERE id = $1`, s.ID)
}

// HasRole reports whether an account has any role.
func (q Queries) HasRole(ctx context.Context, staffID int64) (bool, error) {
	return one(ctx, q, singleColumn[bool], `SELECT `+staffHasRole+` FROM staff WHERE id = $1`, staffID)
}

// DropImportsOf removes a campaign's imports with their unwritten chunks, committed or not, and reports whether there were any.
func (tx *Tx) DropImportsOf(ctx context.Context, campaignID int64) (bool, error) {
	return tx.affects(ctx, `DELETE FROM imports WHERE campaign_id = $1`, campaignID)
}
