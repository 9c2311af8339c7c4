package backup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daka/services/activity/admissions"
	"daka/services/activity/rewards"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/outcome/results"
	"daka/services/platform/paths"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Repeated reports what repeating one kind of act changed in a restored database.
type Repeated struct {
	Act      store.Act
	Label    string
	Count    int
	Advice   string   // what staff must do next, if anything
	Subjects []string // whom the act affected; children are named by ID only
}

// repetition says how one kind of act is repeated and reported.
type repetition struct {
	act           store.Act
	label, advice string
	repeat        repeatFunc
}

// repetitions run in this order. Every act only takes something away, so the order doesn't change the outcome.
// Deletions come first so that the report gives no advice about people who are gone.
var repetitions = []repetition{
	{act: store.CampaignDeleted, label: "Campaigns deleted", repeat: onEach(findCampaign, (*replayer).deleteCampaign)},
	{act: store.CampaignPurged, label: "Campaigns purged", repeat: onEach(findCampaign, (*replayer).purge)},
	{act: store.StudentDeleted, label: "Students deleted", repeat: onEach(findStudents, (*replayer).deleteStudent)},
	{act: store.AdmissionUndone, label: "Approvals undone", repeat: onEach(findAdmission, (*replayer).undoAdmission)},
	{act: store.NameWithdrawn, label: "Public names withdrawn", repeat: onEach(findStudents, (*replayer).withdrawName)},
	{
		act: store.CodeReplaced, label: "Codes replaced", repeat: onEach(findChildren, (*replayer).replaceCode),
		advice: "Notes hold no codes, so these children have new ones. Print their slips again.",
	},
	{act: store.ChildSignedOut, label: "Children signed out everywhere", repeat: onEach(findChildren, (*replayer).signOut)},
	{act: store.ReaderUnlinked, label: "Readers unlinked", repeat: (*replayer).onRows},
	{act: store.ChildUnlinked, label: "Children unlinked from every app", repeat: onEach(findChildren, (*replayer).unlink)},
	{act: store.ReminderStopped, label: "Reminders stopped", repeat: (*replayer).onRows},
	{act: store.JoiningClosed, label: "Campaigns closed to joining by link", repeat: (*replayer).onRows},
	{act: store.JoinLinkReplaced, label: "Join links replaced", repeat: (*replayer).onRows},
	{act: store.ClassLinkReplaced, label: "Class links replaced", repeat: (*replayer).onRows},
	{act: store.SignUpClosed, label: "Campaigns closed to sign-up from the front page", repeat: (*replayer).onRows},
	{act: store.TeacherLinkReplaced, label: "Links for teachers replaced", repeat: (*replayer).onRows},
	{act: store.RequestWithdrawn, label: "Families' requests deleted", repeat: (*replayer).onRows},
	{act: store.BulletinWithdrawn, label: "Bulletins withdrawn", repeat: onEach(findCampaign, (*replayer).withdrawBulletin)},
	{act: store.KeyRevoked, label: "Partners' keys revoked", repeat: (*replayer).revokeKeys},
	{act: store.WeChatRemoved, label: "WeChat service accounts removed, with their links", repeat: (*replayer).removeWeChat},
	{act: store.EndpointRemoved, label: "Webhook endpoints removed", repeat: (*replayer).onRows},
	{act: store.NoticeWithdrawn, label: "Notices withdrawn", repeat: (*replayer).onRows},
	{act: store.RootFileDeleted, label: "Verification files deleted", repeat: (*replayer).onDigests},
	{act: store.RequestReleased, label: "Requests no longer kept for WeChat", repeat: (*replayer).onRows},
	{act: store.StaffUnlinked, label: "Staff unlinked from WeChat", repeat: (*replayer).onRows},
	{act: store.LinkEnded, label: "Used or withdrawn staff links ended", repeat: (*replayer).onDigests},
	{
		act: store.RoleLost, label: "Staff removed, or roles taken", repeat: onEach(findStaff, (*replayer).takeRoles),
		advice: "Invite again whoever was given another role since.",
	},
	{
		act: store.PasswordVoided, label: "Passwords that a new role ended", repeat: onEach(findStaff, (*replayer).voidPassword),
		advice: "Give these accounts that role again, and a link.",
	},
	{
		act: store.PasswordChanged, label: "Changed passwords blocked", repeat: onEach(findStaff, (*replayer).blockPassword),
		advice: "Notes hold no passwords. Give these accounts a link under People, or an administrator with daka admin reset EMAIL.",
	},
	{act: store.SecondFactorRemoved, label: "Second factors turned off", repeat: (*replayer).onRows},
	{act: store.RecoveryCodesEnded, label: "Used or replaced recovery codes ended", repeat: (*replayer).onDigests},
	{act: store.SecondFactorRequired, label: "Second factors required of administrators", repeat: (*replayer).requireSecondFactor},
	{
		act: store.SecondFactorAdded, label: "Second factors lost", repeat: onEach(findStaff, (*replayer).listWithoutSecondFactor),
		advice: "These accounts turned one on after the backup, and must do so again.",
	},
}

// replayer repeats the notes of one kind of act.
type replayer struct {
	Repeated
	tx   *store.Tx
	keys *secret.Keys
	now  time.Time
}

// replay ends every staff session, stores the notes, and repeats their acts, apart from those whose ids are in except.
func replay(
	ctx context.Context, tx *store.Tx, keys *secret.Keys, now time.Time, notes []store.RestoreNote, except []string,
) ([]Repeated, error) {
	tx.StopNoting()
	if err := tx.EndStaffSessions(ctx); err != nil {
		return nil, fmt.Errorf("ending staff sessions: %w", err)
	}
	exceptions := slices.DeleteFunc(slices.Clone(notes), func(note store.RestoreNote) bool { return !slices.Contains(except, note.ID) })
	byAct := map[store.Act][]store.RestoreNote{}
	for _, note := range notes {
		excepted := slices.ContainsFunc(exceptions, func(e store.RestoreNote) bool { return e.ID == note.ID || samePurge(e, note) })
		if excepted {
			note.CopiesExpireAt = 0
		}
		isNew, err := tx.AddRestoreNote(ctx, note) // another server may be catching up too
		if err != nil {
			return nil, fmt.Errorf("storing note %s: %w", note.ID, err)
		}
		if isNew && !excepted {
			byAct[note.Act] = append(byAct[note.Act], note)
		}
	}
	var repeated []Repeated
	for _, kind := range repetitions {
		if len(byAct[kind.act]) == 0 {
			continue
		}
		r := &replayer{Repeated: Repeated{Act: kind.act, Label: kind.label, Advice: kind.advice}, tx: tx, keys: keys, now: now}
		if err := kind.repeat(r, ctx, byAct[kind.act]); err != nil {
			return nil, fmt.Errorf("repeating %s: %w", kind.act, err)
		}
		if r.Count > 0 {
			repeated = append(repeated, r.Repeated)
		}
	}
	if len(repeated) == 0 {
		return nil, nil
	}
	return repeated, tx.Audit(ctx, access.Operator().AuditEntry(now, "restore_replay", 0, ""))
}

// samePurge reports whether two notes are the start and the end of one purge.
func samePurge(a, b store.RestoreNote) bool {
	return a.Act == store.CampaignPurged && b.Act == a.Act && slices.Equal(a.Subject.IDs, b.Subject.IDs)
}

// list counts a subject and names it in the report, unless it is there already.
func (r *replayer) list(format string, args ...any) {
	if subject := fmt.Sprintf(format, args...); !slices.Contains(r.Subjects, subject) {
		r.Count++
		r.Subjects = append(r.Subjects, subject)
	}
}

// count takes the results of a store call: it counts a change, and returns the error.
func (r *replayer) count(changed bool, err error) error {
	if changed {
		r.Count++
	}
	return err
}

type repeatFunc = func(*replayer, context.Context, []store.RestoreNote) error

// onEach makes a repeatFunc that visits whatever find returns for each note. Rows that are newer than the backup aren't found.
func onEach[T any](
	find func(context.Context, *store.Tx, store.NoteSubject) ([]T, error),
	visit func(*replayer, context.Context, store.RestoreNote, T) error,
) repeatFunc {
	return func(r *replayer, ctx context.Context, notes []store.RestoreNote) error {
		for _, note := range notes {
			found, err := find(ctx, r.tx, note.Subject)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
			for _, row := range found {
				if err := visit(r, ctx, note, row); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

func findStudents(ctx context.Context, tx *store.Tx, subject store.NoteSubject) ([]model.Student, error) {
	return tx.NotedStudents(ctx, subject)
}

// findChildren returns one student of each child.
func findChildren(ctx context.Context, tx *store.Tx, subject store.NoteSubject) ([]model.Student, error) {
	students, err := tx.NotedStudents(ctx, subject)
	if err != nil {
		return nil, err
	}
	byChild := map[int64]model.Student{}
	for _, student := range students {
		byChild[student.ChildID] = student
	}
	return slices.DeleteFunc(students, func(s model.Student) bool { return byChild[s.ChildID].ID != s.ID }), nil
}

func findAdmission(ctx context.Context, tx *store.Tx, subject store.NoteSubject) ([]model.Admission, error) {
	admission, err := tx.Admission(ctx, subject.IDs[0])
	if err != nil {
		return nil, err
	}
	return []model.Admission{admission}, nil
}

func findStaff(ctx context.Context, tx *store.Tx, subject store.NoteSubject) ([]model.Staff, error) {
	staff, err := tx.Staff(ctx, subject.IDs[0])
	if err != nil {
		return nil, err
	}
	return []model.Staff{staff}, nil
}

// findCampaign skips a campaign that has students from after the act: it is a later campaign with the same ID.
func findCampaign(ctx context.Context, tx *store.Tx, subject store.NoteSubject) ([]model.Campaign, error) {
	campaign, err := tx.LockCampaign(ctx, subject.IDs[0]) //nolint:forbidigo // a restore
	if err != nil {
		return nil, err
	}
	added, err := tx.LastAdded(ctx, campaign.ID)
	if err != nil {
		return nil, err
	}
	if added > subject.AddedBy {
		return nil, nil
	}
	return []model.Campaign{campaign}, nil
}

func (r *replayer) onRows(ctx context.Context, notes []store.RestoreNote) error {
	for _, note := range notes {
		if err := r.count(r.tx.RepeatOnRow(ctx, note.Act, note.Subject.IDs[0])); err != nil {
			return err
		}
	}
	return nil
}

func (r *replayer) onDigests(ctx context.Context, notes []store.RestoreNote) (err error) {
	var ids []int64
	for _, note := range notes {
		ids = append(ids, note.Subject.IDs...)
	}
	r.Count, err = r.tx.DeleteByDigest(ctx, r.Act, ids)
	return err
}

func (r *replayer) revokeKeys(ctx context.Context, notes []store.RestoreNote) error {
	for _, note := range notes {
		if err := r.count(r.tx.RevokeKeyAgain(ctx, note.Subject.IDs[0], note.At)); err != nil {
			return err
		}
	}
	return nil
}

func (r *replayer) removeWeChat(ctx context.Context, notes []store.RestoreNote) error {
	for _, note := range notes {
		if err := r.count(r.tx.RemoveWeChatAccount(ctx, note.Subject.IDs[0])); err != nil {
			return err
		}
	}
	return nil
}

func (r *replayer) requireSecondFactor(ctx context.Context, _ []store.RestoreNote) error {
	return r.count(true, r.tx.RequireSecondFactor(ctx, true))
}

func (r *replayer) deleteCampaign(ctx context.Context, note store.RestoreNote, campaign model.Campaign) error {
	r.list("%s (note %s)", campaign.Slug, note.ID)
	return r.tx.DeleteCampaign(ctx, campaign.ID)
}

func (r *replayer) withdrawBulletin(ctx context.Context, note store.RestoreNote, campaign model.Campaign) error {
	return r.count(r.tx.WithdrawBulletin(ctx, campaign.ID, note.Subject.Period))
}

func (r *replayer) purge(ctx context.Context, note store.RestoreNote, campaign model.Campaign) error {
	importing, err := r.tx.DropImportsOf(ctx, campaign.ID) // or they would add its students again
	if err != nil {
		return err
	}
	if campaign.Purged() {
		return nil
	}
	if campaign.Final() {
		r.list("%s (note %s)", campaign.Slug, note.ID)
		return results.PurgeAgain(ctx, r.tx, campaign, note.At)
	}
	left, err := r.tx.HasStudents(ctx, campaign.ID)
	if err != nil {
		return err
	}
	if !left && !importing {
		return nil
	}
	r.list("%s (note %s), whose results weren't final in this backup, and so are gone too", campaign.Slug, note.ID)
	r.Advice = "To keep the schools' results, restore again with --except and that note, confirm the results, and purge."
	return results.PurgeUnconfirmed(ctx, r.tx, campaign.ID, r.now)
}

func (r *replayer) deleteStudent(ctx context.Context, note store.RestoreNote, student model.Student) error {
	r.list("student %d (note %s)", student.ID, note.ID)
	if err := rewards.Release(ctx, r.tx, student, r.now); err != nil {
		return err
	}
	return r.tx.DeleteStudent(ctx, student, r.now.UnixMilli())
}

func (r *replayer) undoAdmission(ctx context.Context, _ store.RestoreNote, admission model.Admission) error {
	if err := admissions.Lock(ctx, r.tx, admission.ChildID); err != nil {
		return err
	}
	footprint, err := admissions.Read(ctx, r.tx.Queries, admission)
	if err != nil {
		return err
	}
	return r.count(true, footprint.Undo(ctx, r.tx, 0, r.now))
}

func (r *replayer) withdrawName(ctx context.Context, _ store.RestoreNote, student model.Student) error {
	return r.count(r.tx.WithdrawNameAgain(ctx, student))
}

func (r *replayer) replaceCode(ctx context.Context, _ store.RestoreNote, student model.Student) error {
	campaign, err := r.tx.Campaign(ctx, student.CampaignID)
	if err != nil {
		return err
	}
	r.list("%s", paths.Staff(campaign.Slug).EditStudent(student.ID))
	return r.tx.SetCode(ctx, student.ID, r.keys.Encrypt(secret.NewCode()))
}

// signOut raises the child's session version once per note, so a phone that signed in after the last note stays signed in.
func (r *replayer) signOut(ctx context.Context, _ store.RestoreNote, student model.Student) error {
	return r.count(true, r.tx.RevokeStudentSessions(ctx, student.ID))
}

func (r *replayer) unlink(ctx context.Context, _ store.RestoreNote, student model.Student) error {
	links, err := r.tx.LinksOfChild(ctx, student.ChildID)
	if err != nil {
		return err
	}
	return r.count(len(links) > 0, r.tx.DropReaderLinks(ctx, student.ID))
}

func (r *replayer) takeRoles(ctx context.Context, note store.RestoreNote, staff model.Staff) error {
	lost, err := r.tx.KeepOnlyRoles(ctx, staff, note.Subject.Kept)
	if err != nil {
		return err
	}
	if !lost {
		return nil
	}
	r.list("%s", staff.Login)
	return r.tx.AfterLostRole(ctx, staff)
}

func (r *replayer) voidPassword(ctx context.Context, _ store.RestoreNote, staff model.Staff) error {
	r.list("%s", staff.Login)
	return r.tx.VoidPassword(ctx, staff.ID)
}

func (r *replayer) blockPassword(ctx context.Context, _ store.RestoreNote, staff model.Staff) error {
	active, err := r.tx.HasRole(ctx, staff.ID)
	if err != nil {
		return err
	}
	if active {
		r.list("%s", staff.Login)
	}
	return r.tx.BlockPassword(ctx, staff.ID)
}

func (r *replayer) listWithoutSecondFactor(_ context.Context, _ store.RestoreNote, staff model.Staff) error {
	if !staff.SecondFactor && staff.PasswordHash != "" {
		r.list("%s", staff.Login)
	}
	return nil
}
