package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"time"
)

// RestoreNotesTable names the table of restore notes, which older schemas lack.
const RestoreNotesTable = "restore_notes"

// Act is a kind of write that takes access or data away, and that a restore must therefore repeat. The values are stored.
type Act string

// The acts. The comment on each says what its note's IDs identify. "Of a child" means every record that the child has or had.
const (
	StudentDeleted       Act = "student_deleted"        // the student, and the records that were merged into them
	NameWithdrawn        Act = "name_withdrawn"         // students of a child
	CodeReplaced         Act = "code_replaced"          // students of a child
	ChildSignedOut       Act = "child_signed_out"       // students of a child
	ChildUnlinked        Act = "child_unlinked"         // students of a child
	ReaderUnlinked       Act = "reader_unlinked"        // a reader's link
	ReminderStopped      Act = "reminder_stopped"       // a reader's link
	AdmissionUndone      Act = "admission_undone"       // an admission
	CampaignPurged       Act = "campaign_purged"        // a campaign
	CampaignDeleted      Act = "campaign_deleted"       // a campaign
	JoiningClosed        Act = "joining_closed"         // a campaign
	JoinLinkReplaced     Act = "join_link_replaced"     // a school
	ClassLinkReplaced    Act = "class_link_replaced"    // a class
	SignUpClosed         Act = "sign_up_closed"         // a campaign
	TeacherLinkReplaced  Act = "teacher_link_replaced"  // a school
	RequestWithdrawn     Act = "request_withdrawn"      // a join request
	BulletinWithdrawn    Act = "bulletin_withdrawn"     // a campaign
	KeyRevoked           Act = "key_revoked"            // a partner's key
	WeChatRemoved        Act = "wechat_removed"         // the service account's partner
	EndpointRemoved      Act = "endpoint_removed"       // a webhook endpoint
	NoticeWithdrawn      Act = "notice_withdrawn"       // a notice
	RootFileDeleted      Act = "root_file_deleted"      // the digestID of its name
	RoleLost             Act = "role_lost"              // an account
	PasswordChanged      Act = "password_changed"       // an account
	PasswordVoided       Act = "password_voided"        // an account
	RequestReleased      Act = "request_released"       // a join request
	StaffUnlinked        Act = "staff_unlinked"         // an account's link to WeChat
	LinkEnded            Act = "link_ended"             // the digestID of each one-time link's hash
	SecondFactorAdded    Act = "second_factor_added"    // an account
	SecondFactorRemoved  Act = "second_factor_removed"  // an account
	SecondFactorRequired Act = "second_factor_required" // none
	RecoveryCodesEnded   Act = "recovery_codes_ended"   // the digestID of each code's hash
)

// Erases reports whether the act deletes children's data, which earlier backups still hold.
func (a Act) Erases() bool { return a == StudentDeleted || a == CampaignPurged || a == CampaignDeleted }

// RestoreNote records one Act, so that a restore of an earlier backup can repeat it. It holds no name, address or secret.
type RestoreNote struct {
	ID      string      `json:"id"`
	At      int64       `json:"at"`
	Act     Act         `json:"act"`
	Subject NoteSubject `json:"subject"`
	// CopiesExpireAt is when the scheduled backups from before a deletion must be gone. It is 0 for other acts, and without backups.
	CopiesExpireAt int64 `json:"copies_expire_at,omitempty"`
}

// NoteSubject says whom or what an act was done to.
type NoteSubject struct {
	IDs []int64 `json:"ids"`
	// AddedBy is a time by which the students existed. A student who was added later is somebody else with the same ID.
	AddedBy int64 `json:"added_by,omitempty"`
	// Kept is what an account had left after it lost a role.
	Kept Roles `json:"kept,omitzero"`
	// Period names a campaign's bulletin. A backup may be older than its row, and the restored site would publish it again.
	Period string `json:"period,omitempty"`
}

// Roles are all of one account's roles, by id.
type Roles struct {
	Administrator bool    `json:"administrator,omitempty"`
	Schools       []int64 `json:"schools,omitempty"` // that it coordinates
	Classes       []int64 `json:"classes,omitempty"`
	Campaigns     []int64 `json:"campaigns,omitempty"` // in which it has a campaign role
}

// EnableRestoreNotes turns restore notes on, with now as their clock. After each transaction that made notes, Write calls committed
// with them before it returns. Call EnableRestoreNotes before the database is shared.
func (db *DB) EnableRestoreNotes(now func() time.Time, committed func(context.Context, []RestoreNote)) {
	db.now, db.notesCommitted = now, committed
}

// note adds a restore note. Call it in every method that takes access or data away, and teach services/ops/backup/replay.go to repeat
// the act.
func (tx *Tx) note(ctx context.Context, act Act, ids ...int64) error {
	return tx.noteSubject(ctx, act, NoteSubject{IDs: ids})
}

func (tx *Tx) noteSubject(ctx context.Context, act Act, subject NoteSubject) error {
	if tx.now == nil {
		return nil
	}
	note := RestoreNote{ID: rand.Text(), At: tx.now().UnixMilli(), Act: act, Subject: subject}
	if act.Erases() {
		keptFor, err := one(ctx, tx.Queries, singleColumn[int64], `SELECT `+backupsKeptFor)
		if err != nil {
			return fmt.Errorf("noting %s: %w", act, err)
		}
		if keptFor > 0 {
			note.CopiesExpireAt = note.At + keptFor
		}
	}
	if _, err := tx.AddRestoreNote(ctx, note); err != nil {
		return fmt.Errorf("noting %s: %w", act, err)
	}
	tx.notes = append(tx.notes, note)
	return nil
}

// noteStudents notes an act on the students for whom condition holds, and on the records that were merged into them,
// which an earlier backup still has separately. Call it while the students exist.
func (tx *Tx) noteStudents(ctx context.Context, act Act, condition string, id int64) error {
	if tx.now == nil {
		return nil
	}
	type record struct{ id, addedAt int64 }
	records, err := all(ctx, tx.Queries, func(r *record) []any { return []any{&r.id, &r.addedAt} }, `
		SELECT id, added_at FROM students WHERE `+condition+`
		UNION SELECT former_id, 0 FROM merged_students WHERE student_id IN (SELECT id FROM students WHERE `+condition+`)`, id)
	if err != nil {
		return err
	}
	if len(records) == 0 {
		return nil
	}
	subject := NoteSubject{AddedBy: tx.now().UnixMilli()}
	for _, r := range records {
		subject.IDs = append(subject.IDs, r.id)
		subject.AddedBy = max(subject.AddedBy, r.addedAt)
	}
	return tx.noteSubject(ctx, act, subject)
}

// noteChild notes an act on a student's child, in every campaign.
func (tx *Tx) noteChild(ctx context.Context, act Act, studentID int64) error {
	childID, err := one(ctx, tx.Queries, singleColumn[int64], `SELECT coalesce(`+childOfStudent+`, 0)`, studentID)
	if err != nil {
		return err
	}
	return tx.noteStudents(ctx, act, `child_id IN `+sameChild, childID)
}

// noteCampaign notes an act on all of a campaign's students.
func (tx *Tx) noteCampaign(ctx context.Context, act Act, campaignID int64) error {
	return tx.noteInCampaign(ctx, act, campaignID, NoteSubject{})
}

// noteInCampaign adds to a subject what tells its campaign from a later one with the same ID, and notes the act.
func (tx *Tx) noteInCampaign(ctx context.Context, act Act, campaignID int64, subject NoteSubject) error {
	if tx.now == nil {
		return nil
	}
	added, err := tx.LastAdded(ctx, campaignID)
	if err != nil {
		return err
	}
	subject.IDs, subject.AddedBy = []int64{campaignID}, max(added, tx.now().UnixMilli())
	return tx.noteSubject(ctx, act, subject)
}

// NotePurge notes a purge. Call it at the start and again at the end, since a backup from in between holds some of the students.
func (tx *Tx) NotePurge(ctx context.Context, campaignID int64) error {
	return tx.noteCampaign(ctx, CampaignPurged, campaignID)
}

// noteRolesLeft notes what an account keeps rather than what it lost, since an earlier backup may know
// the lost class or school by another id, from before a merge.
func (tx *Tx) noteRolesLeft(ctx context.Context, staffID int64) error {
	staff, err := tx.Staff(ctx, staffID)
	if err != nil {
		return err
	}
	kept := Roles{Administrator: staff.Administrator}
	for ids, query := range map[*[]int64]string{
		&kept.Schools:   `SELECT school_id FROM grants WHERE staff_id = $1 AND class_id IS NULL`,
		&kept.Classes:   `SELECT class_id FROM grants WHERE staff_id = $1 AND class_id IS NOT NULL`,
		&kept.Campaigns: `SELECT campaign_id FROM duties WHERE staff_id = $1`,
	} {
		if *ids, err = all(ctx, tx.Queries, singleColumn[int64], query, staffID); err != nil {
			return err
		}
	}
	return tx.noteSubject(ctx, RoleLost, NoteSubject{IDs: []int64{staffID}, Kept: kept})
}

// digestKeys names the table and key column for each act whose rows have no integer ID.
var digestKeys = map[Act]struct{ table, column string }{
	LinkEnded:          {table: "links", column: "token_hash"},
	RecoveryCodesEnded: {table: "recovery_codes", column: "hash"},
	RootFileDeleted:    {table: "root_files", column: "name"},
}

// digestID hashes a row's key into the integer that stands for it in a note.
func digestID(key []byte) int64 {
	sum := sha256.Sum256(key)
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// deleteNoted deletes the rows that match condition from the act's table in digestKeys, notes them, and reports whether there were
// any.
func (tx *Tx) deleteNoted(ctx context.Context, act Act, condition string, args ...any) (bool, error) {
	of := digestKeys[act]
	keys, err := all(ctx, tx.Queries, singleColumn[[]byte], `DELETE FROM `+of.table+` WHERE `+condition+` RETURNING `+of.column, args...)
	if err != nil {
		return false, err
	}
	if len(keys) == 0 {
		return false, nil
	}
	ids := make([]int64, len(keys))
	for i, key := range keys {
		ids[i] = digestID(key)
	}
	return true, tx.note(ctx, act, ids...)
}

// dropNoted is deleteNoted for callers that don't care whether there were any rows.
func (tx *Tx) dropNoted(ctx context.Context, act Act, condition string, args ...any) error {
	_, err := tx.deleteNoted(ctx, act, condition, args...)
	return err
}

// rowStatements has the SQL of each act that takes one statement, for both the first time and a replay. $1 is the ID in the note.
var rowStatements = map[Act]string{
	ReaderUnlinked:      `DELETE FROM reader_links WHERE id = $1`,
	ReminderStopped:     `UPDATE reader_links SET remind = FALSE, sealed_reader = NULL WHERE id = $1 AND remind`,
	JoiningClosed:       `UPDATE campaigns SET joining = 'roster' WHERE id = $1 AND joining <> 'roster'`,
	JoinLinkReplaced:    `UPDATE schools SET join_version = join_version + 1 WHERE id = $1`,
	ClassLinkReplaced:   `UPDATE classes SET link_version = link_version + 1 WHERE id = $1`,
	SignUpClosed:        `UPDATE campaigns SET sign_up = FALSE WHERE id = $1 AND sign_up`,
	AdmissionUndone:     `DELETE FROM admissions WHERE id = $1`,
	TeacherLinkReplaced: `UPDATE schools SET teacher_link_version = teacher_link_version + 1 WHERE id = $1`,
	RequestWithdrawn:    `DELETE FROM join_requests WHERE id = $1`,
	EndpointRemoved:     `DELETE FROM webhook_endpoints WHERE id = $1`,
	NoticeWithdrawn:     `UPDATE notices SET withdrawn = TRUE WHERE id = $1 AND NOT withdrawn`,
	RequestReleased:     `DELETE FROM kept_requests WHERE request_id = $1`,
	StaffUnlinked:       `DELETE FROM staff_wechat WHERE id = $1`,
	SecondFactorRemoved: `DELETE FROM second_factors WHERE staff_id = $1`,
}

// runNoted runs an act from rowStatements, and notes it if it changed anything.
func (tx *Tx) runNoted(ctx context.Context, act Act, id int64) error {
	changed, err := tx.RepeatOnRow(ctx, act, id)
	if err != nil {
		return err
	}
	if !changed {
		return nil
	}
	return tx.note(ctx, act, id)
}

const noteColumns = `id, at, act, subject, copies_expire_at`

func noteFields(n *RestoreNote) []any {
	return []any{&n.ID, &n.At, &n.Act, jsonColumn{target: &n.Subject}, &n.CopiesExpireAt}
}

// AddRestoreNote stores a note, and reports whether it is new to this database.
func (tx *Tx) AddRestoreNote(ctx context.Context, n RestoreNote) (bool, error) {
	return tx.affects(ctx, `INSERT INTO restore_notes (`+noteColumns+`) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		n.ID, n.At, string(n.Act), jsonColumn{target: n.Subject}, n.CopiesExpireAt)
}

// RestoreNotes lists every note, the oldest first.
func (q Queries) RestoreNotes(ctx context.Context) ([]RestoreNote, error) {
	return all(ctx, q, noteFields, `SELECT `+noteColumns+` FROM restore_notes ORDER BY at, id`)
}

// HasRestoreNotes reports whether the schema is one that makes notes.
func (q Queries) HasRestoreNotes(ctx context.Context) (bool, error) {
	names, err := q.tableNames(ctx)
	if err != nil {
		return false, err
	}
	return slices.Contains(names, RestoreNotesTable), nil
}

// CountRestoreNotes counts the notes. None is ever deleted, since a backup of any age may be restored.
func (q Queries) CountRestoreNotes(ctx context.Context) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT count(*) FROM restore_notes`)
}
