package backup_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"daka/services/ops/backup"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
)

// withBackupsIn starts scheduled backups, and returns the first one's path.
func (s site) withBackupsIn(dir string) string {
	s.Must(restartWith(s.App, backup.Plan{Dir: dir, Every: 24 * time.Hour, Keep: 7}))
	s.Must(s.Backups.TakeDue(s.Ctx))
	return backupsIn(s.t, dir)[0]
}

func TestEitherFileOfNotesIsEnough(t *testing.T) {
	t.Parallel()
	for _, lost := range []string{"data folder", "backups"} {
		t.Run(lost, func(t *testing.T) {
			s, dir := newSite(t, apptest.Open(t, apptest.Stores{})), t.TempDir()
			path := s.withBackupsIn(dir)
			s.Clock.Advance(-time.Hour) // a wrong clock doesn't make the act an earlier one
			s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
			if lost == "backups" {
				path = saved(t, read(t, path))
				s.Must(os.RemoveAll(dir))
			} else {
				s.Must(os.Remove(s.notesIn(s.Config.DataDir)))
				moved := filepath.Join(t.TempDir(), "elsewhere")
				s.Must(os.Rename(dir, moved))
				path = filepath.Join(moved, filepath.Base(path))
			}
			back, report := s.restore(path, backup.RestoreOptions{})
			same(t, back.names(s.campaign), "李四* 王五*")
			same(t, len(report.Found), 1)
		})
	}
}

func TestARestoreWhoseNotesWereMoved(t *testing.T) {
	t.Parallel()
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	path := s.backup()
	s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
	kept := saved(t, read(t, s.notesIn(s.Config.DataDir)))
	s.Must(os.Remove(s.notesIn(s.Config.DataDir)))

	other := newSite(t, apptest.Open(t, apptest.Stores{})) // whose students have the same ids
	other.Must(other.Students.Delete(s.Ctx, other.li, true))
	back, report := s.restore(path, backup.RestoreOptions{Notes: []string{other.Config.DataDir}})
	back.Case(t, "says where it looked, and skips another installation's notes", func(t *testing.T) {
		same(t, back.names(s.campaign), "张三丰* 李四* 王五*")
		same(t, fmt.Sprint(len(report.Found), len(report.Skipped)), "0 1")
		for _, dir := range []string{filepath.Dir(path), s.Config.DataDir, back.Config.DataDir} {
			same(t, slices.Contains(report.Searched, dir), true)
		}
	})
	back, _ = s.restore(path, backup.RestoreOptions{Notes: []string{kept}})
	back.Case(t, "repeats the notes that it is given", func(t *testing.T) {
		same(t, back.names(s.campaign), "李四* 王五*")
	})
}

func TestADamagedNoteIsCountedAndDeletesNobodyElse(t *testing.T) {
	t.Parallel()
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	path, notes := s.backup(), s.notesIn(s.Config.DataDir)
	s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
	damaged := strings.Replace(string(read(t, notes)), fmt.Sprintf("[%d]", s.zhang.ID), fmt.Sprintf("[%d]", s.wang.ID), 1)
	s.Must(os.WriteFile(notes, []byte(damaged+`{"entry":{"no`), 0o600))
	s.Must(s.Students.Delete(s.Ctx, s.li, true))
	back, report := s.restore(path, backup.RestoreOptions{})
	back.Case(t, "a torn line and an altered one are skipped", func(t *testing.T) {
		same(t, back.names(s.campaign), "张三丰* 王五*")
		same(t, report.Found[0].Unreadable, 2)
	})
	s.Must(s.Backups.CopyNotes(s.Ctx))
	back, _ = s.restore(path, backup.RestoreOptions{})
	back.Case(t, "copying the notes again repairs them", func(t *testing.T) {
		same(t, back.names(s.campaign), "王五*")
	})
}

func TestAnActThatIsRolledBackLeavesNoNote(t *testing.T) {
	t.Parallel()
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	path := s.backup()
	refused(t, s.DB.Write(s.Ctx, func(tx *store.Tx) error {
		s.Must(tx.DeleteStudent(s.Ctx, s.zhang, 1))
		return errors.New("a later step failed")
	}), "a later step")
	_, report := s.restore(path, backup.RestoreOptions{})
	same(t, fmt.Sprint(len(report.Found), report.Later), "1 0")
}

func TestASecondRestoreFindsTheNotesMadeAfterTheFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	path := s.backup()
	s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
	first, _ := s.restore(path, backup.RestoreOptions{})
	s.Must(first.Students.Delete(s.Ctx, s.li, true))
	second, _ := s.restore(path, backup.RestoreOptions{})
	same(t, second.names(s.campaign), "王五*")
}

func TestARehearsalsDeletionsStayThere(t *testing.T) {
	t.Parallel()
	for _, since := range []string{"a note", "a scheduled backup", "the restored backup"} {
		t.Run(since, func(t *testing.T) {
			s := newSite(t, apptest.Open(t, apptest.Stores{}))
			path := s.withBackupsIn(t.TempDir())
			s.Must(s.Backups.CopyNotes(s.Ctx))
			staging, _ := s.restore(path, backup.RestoreOptions{})
			s.Must(staging.Students.Delete(s.Ctx, s.li, true))
			switch since {
			case "a note":
				s.Must(s.Students.SignOutEverywhere(s.Ctx, s.wang))
			case "a scheduled backup":
				s.Clock.Advance(day)
				s.Must(s.Backups.TakeDue(s.Ctx))
			default:
				s.Clock.Advance(time.Minute)
				path = s.backup()
			}
			back, report := s.restore(path, backup.RestoreOptions{})
			same(t, back.names(s.campaign), "张三丰* 李四* 王五*")
			passed := strings.Join(report.Skipped, "\n")
			if !strings.HasPrefix(passed, staging.Config.DataDir+" looks like a rehearsal") || !strings.Contains(passed, "--notes") {
				t.Errorf("passed over: %q", passed)
			}

			back, report = s.restore(path, backup.RestoreOptions{Notes: []string{staging.Config.DataDir}})
			same(t, back.names(s.campaign), "张三丰* 王五*")
			same(t, len(report.Skipped), 0)
		})
	}
}

func TestARestoreThatTookOverTheFolderForBackupsIsNoRehearsal(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t, apptest.Open(t, apptest.Stores{})), t.TempDir()
	path := s.withBackupsIn(dir)
	s.Must(s.Backups.CopyNotes(s.Ctx))
	first, _ := s.restore(path, backup.RestoreOptions{})
	s.Clock.Advance(day)
	first.withBackupsIn(dir)
	s.Must(first.Students.Delete(s.Ctx, s.li, true))
	second, report := s.restore(path, backup.RestoreOptions{})
	same(t, second.names(s.campaign), "张三丰* 王五*")
	same(t, len(report.Skipped), 0)
}

func TestADatabaseThatIsCopiedBackCatchesUp(t *testing.T) {
	t.Parallel()
	s := newSite(t, apptest.Open(t, apptest.Stores{}))
	s.Must(s.DB.TruncateWAL(s.Ctx))
	p := newPlace(t, "sqlite")
	s.Must(os.CopyFS(p.DataDir, os.DirFS(s.Config.DataDir)))
	s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
	s.Must(os.WriteFile(s.notesIn(p.DataDir), read(t, s.notesIn(s.Config.DataDir)), 0o600))
	s.App = p.open()
	same(t, s.names(s.campaign), "李四* 王五*")
}
