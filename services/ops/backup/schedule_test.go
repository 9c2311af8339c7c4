package backup_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"daka/services"
	"daka/services/core/access"
	"daka/services/ops/backup"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

const day = 24 * time.Hour

func backupsIn(t *testing.T, dir string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, "daka-*"))
	testenv.Must(t, err)
	return paths
}

func modeOf(t *testing.T, path string) os.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	testenv.Must(t, err)
	return info.Mode().Perm()
}

// restartWith reopens the installation as daka serve does with a plan.
func restartWith(app *apptest.App, plan backup.Plan) error {
	app.Reopen(func(c *services.Config) { c.Backups = &plan })
	return app.Backups.PrepareFolder(app.Ctx)
}

func stateOf(app *apptest.App) backup.State {
	state, err := app.Backups.State(app.Ctx, access.Operator())
	app.Must(err)
	return state
}

func TestSQLiteIsBackedUpDailyByDefault(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	dir := filepath.Join(app.Config.DataDir, "backups")
	app.Must(restartWith(app, backup.Plan{}))
	same(t, stateOf(app).Newest.IsZero(), true)
	for days := 1; days <= 9; days++ {
		app.Clock.Advance(day)
		app.Must(app.Backups.TakeDue(app.Ctx))
		app.Must(app.Backups.TakeDue(app.Ctx))
		same(t, len(backupsIn(t, dir)), min(days, 7))
		same(t, stateOf(app).Newest.Equal(app.Now()), true)
	}
	same(t, modeOf(t, dir), 0o700)
	for _, path := range backupsIn(t, dir) {
		same(t, modeOf(t, path), 0o600)
		app.Must(os.Remove(path))
	}
	same(t, stateOf(app).Newest.IsZero(), true)
}

func TestAProcessWithoutAPlanTakesNoBackup(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	app.Must(app.Backups.PrepareFolder(app.Ctx))
	app.Must(app.Backups.TakeDue(app.Ctx))
	_, err := os.Stat(filepath.Join(app.Config.DataDir, backup.DefaultFolder))
	same(t, errors.Is(err, os.ErrNotExist), true)
}

func TestNoBackupIsTakenIfTheyAreOffOrOnPostgres(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		plan   string
		stores apptest.Stores
	}{"turned off": {plan: "off"}, "on PostgreSQL by default": {stores: apptest.Stores{Postgres: true}}} {
		t.Run(name, func(t *testing.T) {
			app := apptest.Open(t, c.stores)
			var plan backup.Plan
			app.Must(plan.UnmarshalText([]byte(c.plan)))
			app.Must(restartWith(app, plan))
			app.Must(app.Backups.TakeDue(app.Ctx))
			same(t, stateOf(app).Dir, "")
			same(t, len(backupsIn(t, filepath.Join(app.Config.DataDir, "backups"))), 0)
		})
	}
}

func TestABackupLeavesAsMuchRoomAsTheDatabaseTakes(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t, apptest.Open(t, apptest.Stores{})), t.TempDir()
	taken := int64(len(read(t, s.withBackupsIn(dir))))
	size, err := s.DB.Size(s.Ctx)
	s.Must(err)
	s.Clock.Advance(day)
	s.Case(t, "with less room it is skipped", func(t *testing.T) {
		for _, free := range []int64{0, size, size + taken/2} {
			s.Backups.FreeSpace = func(string) (int64, error) { return free, nil }
			same(t, errors.Is(s.Backups.TakeDue(s.Ctx), backup.ErrNoRoom), true)
			same(t, len(backupsIn(t, dir)), 1)
			same(t, stateOf(s.App).Skipped, true)
		}
	})
	s.Case(t, "with enough it is taken", func(t *testing.T) {
		s.Backups.FreeSpace = func(string) (int64, error) { return size + 2*taken, nil }
		s.Must(s.Backups.TakeDue(s.Ctx))
		same(t, len(backupsIn(t, dir)), 2)
		same(t, stateOf(s.App).Skipped, false)
	})
}

func TestADeletedChildLeavesTheBackupsOnTimeEvenIfNoNewOnesCome(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t, apptest.Open(t, apptest.Stores{})), t.TempDir()
	s.withBackupsIn(dir)
	s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
	s.Clock.Advance(day)
	s.Must(s.Backups.TakeDue(s.Ctx))
	both := backupsIn(t, dir)

	s.Must(restartWith(s.App, backup.Plan{Off: true}))
	s.Clock.Advance(6*day - time.Minute)
	s.Must(s.Backups.TakeDue(s.Ctx))
	same(t, len(backupsIn(t, dir)), 2)
	s.Clock.Advance(time.Minute)
	s.Must(s.Backups.TakeDue(s.Ctx))
	left := backupsIn(t, dir)
	same(t, len(left) == 1 && left[0] == both[1], true)
}

func TestTheLastBackupStaysUntilANewerOneSucceeds(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]error{"skipped": nil, "failing": errors.New("the disk doesn't answer")} {
		t.Run(name, func(t *testing.T) {
			s, dir := newSite(t, apptest.Open(t, apptest.Stores{})), t.TempDir()
			s.withBackupsIn(dir)
			s.Clock.Advance(day)
			s.Must(s.Backups.TakeDue(s.Ctx))
			newest := backupsIn(t, dir)[1]
			s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
			same(t, stateOf(s.App).Overdue, false)

			s.Backups.FreeSpace = func(string) (int64, error) { return 0, fault }
			s.Clock.Advance(8 * day)
			same(t, s.Backups.TakeDue(s.Ctx) != nil, true)
			same(t, strings.Join(backupsIn(t, dir), " "), newest)
			same(t, stateOf(s.App).Overdue, true)
			same(t, errors.Is(stateOf(s.App).Failure, fault), true)

			s.Backups.FreeSpace = backup.FreeSpace
			s.Must(s.Backups.TakeDue(s.Ctx))
			left := backupsIn(t, dir)
			same(t, len(left) == 1 && left[0] != newest, true)
			same(t, stateOf(s.App).Overdue || stateOf(s.App).Failure != nil, false)
		})
	}
}

func TestAnExpiredBackupIsReplacedBeforeTheNextIsDue(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t, apptest.Open(t, apptest.Stores{})), t.TempDir()
	s.Must(restartWith(s.App, backup.Plan{Dir: dir, Every: time.Hour, Keep: 1}))
	s.Must(s.Backups.TakeDue(s.Ctx))
	s.Must(s.Students.Delete(s.Ctx, s.zhang, true))
	s.Clock.Advance(time.Hour)
	same(t, strings.Contains(unpack(t, s.withBackupsIn(dir)), "张三丰"), false)
}

func TestAnUnusableDefaultFolderStopsOnlyBackups(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{})
	dir := filepath.Join(app.Config.DataDir, "backups")
	app.Must(os.WriteFile(dir, nil, 0o600))
	app.Case(t, "a folder that the operator chose stops the start", func(t *testing.T) {
		refused(t, restartWith(app, backup.Plan{Dir: dir, Every: day, Keep: 7}), "folder for backups")
	})
	app.Case(t, "the default folder is reported", func(t *testing.T) {
		app.Must(restartWith(app, backup.Plan{}))
		refused(t, stateOf(app).Failure, dir)
		refused(t, app.Backups.TakeDue(app.Ctx), dir)
		app.Must(app.Backups.CopyNotes(app.Ctx))
	})
	app.Case(t, "backups resume once it is usable", func(t *testing.T) {
		app.Must(os.Remove(dir))
		app.Must(app.Backups.TakeDue(app.Ctx))
		app.Must(stateOf(app).Failure)
		same(t, stateOf(app).Newest.Equal(app.Now()), true)
	})
}

func TestOnlyTheOwnerReadsTheDataInAFolderThatExists(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "sqlite")
	testenv.Must(t, os.MkdirAll(p.DataDir, 0o755))
	app := p.open()
	app.Campaign(nil)
	app.Must(app.Backups.CopyNotes(app.Ctx))
	files := []string{"daka.db", "daka.db-wal", "daka.db-shm", "secret.key", "notes-" + app.Installation.ID + ".jsonl"}
	app.Case(t, "new files are private", func(t *testing.T) {
		for _, name := range files {
			same(t, modeOf(t, filepath.Join(p.DataDir, name)), 0o600)
			app.Must(os.Chmod(filepath.Join(p.DataDir, name), 0o644))
		}
	})
	app.Case(t, "older files are made private", func(t *testing.T) {
		p.t = t
		app.Must(p.open().Backups.CopyNotes(app.Ctx))
		for _, name := range files {
			same(t, modeOf(t, filepath.Join(p.DataDir, name)), 0o600)
		}
	})
}
