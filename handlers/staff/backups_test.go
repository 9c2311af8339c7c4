package staff_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services"
	"daka/services/ops/backup"
)

func TestStatusShowsTheNewestBackupOrThatThereIsNone(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	administrator := f.Administrator()
	f.Restart(func(c *services.Config) { c.Backups = &backup.Plan{Off: true} })
	administrator.Get("/admin/status").Shows("#backups", "--backups off").Says("#backups", "backups.no_file").Omits("job.back_up")

	f.Restart(func(c *services.Config) { c.Backups = &backup.Plan{} })
	f.Backups.FreeSpace = func(string) (int64, error) { return 0, nil }
	if f.Backups.TakeDue(f.Ctx) == nil {
		t.Error("a backup was taken on a full disk")
	}
	administrator.Get("/admin/status").Says("#backups", "backups.no_file").Says("#backups", "backups.skipped")

	f.Backups.FreeSpace = backup.FreeSpace
	f.Must(f.Backups.TakeDue(f.Ctx))
	f.Clock.Advance(time.Hour)
	administrator.Get("/admin/status").Shows("#backups", "04:00").Says("#backups", "backups.newest").
		Says("#backups", "backups.plan", "Count", 7).Omits("backups.skipped")
}

func TestStatusSaysThatBackupsFailAndThatTheLastOneIsKept(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	dir := filepath.Join(f.Backups.DataDir, backup.DefaultFolder)
	f.Must(os.WriteFile(dir, nil, 0o600))
	f.Restart(func(c *services.Config) { c.Backups = &backup.Plan{} })
	f.Administrator().Get("/admin/status").Shows("#backups", "not a directory").Says("#backups", "backups.failed")

	f.Must(os.Remove(dir))
	f.Must(f.Backups.TakeDue(f.Ctx))
	f.Settle()
	f.Administrator().Get(webtest.StudentPath(f.Li)+"/delete").Says("#copies", "backups.unless")
	f.Must(f.Students.Delete(f.Ctx, f.Li, true))
	f.Clock.Advance(8 * 24 * time.Hour)
	f.Backups.FreeSpace = func(string) (int64, error) { return 0, nil }
	if f.Backups.TakeDue(f.Ctx) == nil {
		t.Error("a backup was taken on a full disk")
	}
	f.Administrator().Get("/admin/status").Says("#backups", "backups.skipped").Says("#backups", "backups.overdue").Omits("backups.failed")
}

func TestDeletionAndPurgePagesSayWhenTheLastCopyExpires(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	family := f.Student(f.Consenting(f.Zhang))
	family.Get(webtest.MePath+"/delete").Says("#copies", "backups.none_kept")

	f.Restart(func(c *services.Config) { c.Backups = &backup.Plan{} })
	f.Settle()
	administrator := f.Administrator()
	administrator.Get(webtest.StudentPath(f.Li)+"/delete").Shows("#copies", "17 Dec 2026")
	family.Get(webtest.MePath+"/delete").Shows("#copies", "17 Dec 2026").Submit("main form", "erase_child", "on").
		Says("#copies", "backups.policy", "Count", 7)

	f.Clock.Advance(31 * 24 * time.Hour)
	f.Finalise(f.Campaign)
	const results = "/admin/campaigns/read/results"
	administrator = f.Administrator()
	administrator.Get(results).Shows("#copies", "17 Jan 2027").Submit("#purge-form", "purge", "read")
	f.Must(f.Results.FinishPurges(f.Ctx))
	f.Clock.Advance(24 * time.Hour)
	f.Administrator().Get(results).Shows("#copies", "17 Jan 2027")
}
