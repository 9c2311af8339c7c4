package backup_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"daka/services"
	"daka/services/ops/backup"
	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

func TestABackupNeedsAnInstallation(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "sqlite")
	_, err := services.Backup(t.Context(), p.Config, saved(t, nil))
	refused(t, err, "no installation")
	p.isUntouched()
}

func TestABackupOverAnExistingFile(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "sqlite")
	app, path := p.open(), p.backup()
	app.Case(t, "replaces a backup, and makes it private", func(t *testing.T) {
		testenv.Must(t, os.Chmod(path, 0o644))
		_, err := app.Backups.Take(app.Ctx, path)
		app.Must(err)
		info, err := os.Stat(path)
		app.Must(err)
		same(t, info.Mode().Perm(), 0o600)
	})
	t.Run("replaces nothing else", func(t *testing.T) {
		for _, other := range []string{filepath.Join(p.DataDir, "daka.db"), filepath.Join(p.DataDir, "secret.key"), p.DataDir} {
			_, err := app.Backups.Take(app.Ctx, other)
			refused(t, err, "isn't a backup")
		}
	})
	app.Case(t, "leaves the old backup if it is cancelled", func(t *testing.T) {
		before := string(read(t, path))
		cancelled, cancel := context.WithCancel(app.Ctx)
		cancel()
		_, err := app.Backups.Take(cancelled, path)
		refused(t, err, "canceled")
		files, err := os.ReadDir(filepath.Dir(path))
		app.Must(err)
		same(t, len(files) == 1 && string(read(t, path)) == before, true)
	})
}

func TestABackupDuringWritesIsOfOneMoment(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		campaign, path := app.Campaign(nil), saved(t, nil)
		backingUp, stop := context.WithCancel(app.Ctx)
		defer stop()
		var writer errgroup.Group
		writer.Go(func() (err error) {
			for i := 0; backingUp.Err() == nil && err == nil; i++ {
				err = app.DB.Write(app.Ctx, func(tx *store.Tx) error {
					if _, err := tx.EnsureSchool(app.Ctx, campaign.ID, fmt.Sprint("学校", i)); err != nil {
						return err
					}
					return tx.Edited(app.Ctx, campaign.ID, store.ScoresEdit(1, 1))
				})
			}
			return err
		})
		for range 5 {
			_, err := app.Backups.Take(app.Ctx, path)
			app.Must(err)
			tables := contents(t, path)
			same(t, len(tables["changes"]), len(tables["schools"]))
		}
		stop()
		app.Must(writer.Wait())
	})
}

func TestNodesTakeOneBackupPerIntervalAndKeepTheLatest(t *testing.T) {
	t.Parallel()
	app, dir := apptest.Open(t, apptest.Stores{}), t.TempDir()
	prefix := "daka-" + app.Installation.ID + "-"
	for _, name := range []string{
		"daka-other-20200101T000000Z.backup", prefix + "20990101T000000Z.backup", prefix + "20261201T000000Z.backup.1.partial",
	} {
		app.Must(os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	var plan backup.Plan
	app.Must(plan.UnmarshalText([]byte(dir + ",every=6h,keep=2")))
	app.Config.Backups = &plan
	for range 5 { // from 04:00 to 16:00 UTC, each time after a restart
		var nodes errgroup.Group
		for _, node := range []*apptest.App{app.Another(t), app.Another(t)} {
			app.Must(node.Backups.PrepareFolder(app.Ctx))
			nodes.Go(func() error { return node.Backups.TakeDue(app.Ctx) })
		}
		app.Must(nodes.Wait())
		app.Clock.Advance(3 * time.Hour)
	}
	paths, err := filepath.Glob(filepath.Join(dir, "daka-*"))
	app.Must(err)
	names := strings.NewReplacer(dir+"/", "", prefix, "", ".backup", "").Replace(strings.Join(paths, " "))
	same(t, len(paths), 4)
	for _, want := range []string{"20261210T070000Z", "20261210T130000Z", "20990101T000000Z", "daka-other"} {
		if !strings.Contains(names, want) {
			t.Errorf("the folder has %s, but not %s", names, want)
		}
	}
	newPlace(t, "sqlite").restored(filepath.Join(dir, prefix+"20261210T130000Z.backup"))
}

func TestABadPlanIsRefused(t *testing.T) {
	t.Parallel()
	for text, cause := range map[string]string{
		"keep=3": "folder first", "dir,keep=0": "keep=0", "dir,every=1s": "every=1s", "dir,every=daily": "every=daily", "dir,7": `"7"`,
		"off,keep=3": "no options",
	} {
		t.Run(text, func(t *testing.T) {
			refused(t, new(backup.Plan).UnmarshalText([]byte(text)), cause)
		})
	}
}

func TestAFileIsNoFolderForBackups(t *testing.T) {
	t.Parallel()
	refused(t, (&backup.Service{Plan: backup.Plan{Dir: saved(t, nil)}}).PrepareFolder(t.Context()), "folder for backups")
}
