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
	administrator.Get("/admin/status").Shows("#backups", "There is no backup", "--backups off").Hides("whether a backup is due")

	f.Restart(func(c *services.Config) { c.Backups = &backup.Plan{} })
	f.Backups.FreeSpace = func(string) (int64, error) { return 0, nil }
	if f.Backups.TakeDue(f.Ctx) == nil {
		t.Error("a backup was taken on a full disk")
	}
	administrator.Get("/admin/status").Shows("#backups", "There is no backup", "was skipped")

	f.Backups.FreeSpace = backup.FreeSpace
	f.Must(f.Backups.TakeDue(f.Ctx))
	f.Clock.Advance(time.Hour)
	administrator.Get("/admin/status").Shows("#backups", "The newest backup", "04:00", "the latest 7").Hides("was skipped")
}

func TestStatusSaysThatBackupsFailAndThatTheLastOneIsKept(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	dir := filepath.Join(f.Backups.DataDir, backup.DefaultFolder)
	f.Must(os.WriteFile(dir, nil, 0o600))
	f.Restart(func(c *services.Config) { c.Backups = &backup.Plan{} })
	f.Administrator().Get("/admin/status").Shows("#backups", "Backups are failing", "not a directory")

	f.Must(os.Remove(dir))
	f.Must(f.Backups.TakeDue(f.Ctx))
	f.Settle()
	f.Administrator().Get(webtest.StudentPath(f.Li)+"/delete").Shows("#copies", "the last one stays until one can")
	f.Must(f.Students.Delete(f.Ctx, f.Li, true))
	f.Clock.Advance(8 * 24 * time.Hour)
	f.Backups.FreeSpace = func(string) (int64, error) { return 0, nil }
	if f.Backups.TakeDue(f.Ctx) == nil {
		t.Error("a backup was taken on a full disk")
	}
	f.Administrator().Get("/admin/status").Shows("#backups", "was skipped", "kept until a newer one succeeds").Hides("Backups are failing")
}

func TestDeletionAndPurgePagesSayWhenTheLastCopyExpires(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	family := f.Student(f.Consenting(f.Zhang))
	family.Get(webtest.MePath+"/delete").Shows("#copies", "keeps no automatic backups")

	f.Restart(func(c *services.Config) { c.Backups = &backup.Plan{} })
	f.Settle()
	administrator := f.Administrator()
	administrator.Get(webtest.StudentPath(f.Li)+"/delete").Shows("#copies", "17 Dec 2026")
	family.Get(webtest.MePath+"/delete").Shows("#copies", "17 Dec 2026").Submit("main form", "erase_child", "on").Shows("#copies", "7 days")

	f.Clock.Advance(31 * 24 * time.Hour)
	f.Finalise(f.Campaign)
	const results = "/admin/campaigns/read/results"
	administrator = f.Administrator()
	administrator.Get(results).Shows("#copies", "17 Jan 2027").Submit("#purge-form", "purge", "read")
	f.Must(f.Results.FinishPurges(f.Ctx))
	f.Clock.Advance(24 * time.Hour)
	f.Administrator().Get(results).Shows("#copies", "17 Jan 2027")
}
