package services

import (
	"context"
	"crypto/hmac"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"daka/services/domain/model"
	"daka/services/ops/backup"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Backup writes an installation to path. Unlike Open, it neither creates nor migrates one, so a
// mistyped folder yields no empty backup, and a new program can save an old database before an upgrade.
func Backup(ctx context.Context, config Config, path string) (backup.Summary, error) {
	db, err := connectInstalled(ctx, config)
	if err != nil {
		return backup.Summary{}, err
	}
	defer db.Close()
	keys, installation, err := identify(ctx, db, config)
	if err != nil {
		return backup.Summary{}, err
	}
	backups, err := newBackups(db, keys, installation, config)
	if err != nil {
		return backup.Summary{}, err
	}
	summary, err := backups.Take(ctx, path)
	if err != nil {
		return summary, err
	}
	// Without a file of notes, a restore couldn't tell that nothing was taken away since.
	if noting, err := db.HasRestoreNotes(ctx); err != nil || !noting {
		return summary, err
	}
	if err := backups.CopyNotes(ctx); err != nil {
		slog.Warn("the backup is written, but the notes for restores aren't in every folder", "error", err)
	}
	return summary, nil
}

func newBackups(db *store.DB, keys *secret.Keys, installation model.Installation, config Config) (*backup.Service, error) {
	dataDir, err := filepath.Abs(config.DataDir)
	if err != nil {
		return nil, err
	}
	backups := &backup.Service{
		DB: db, Keys: keys, InstallationID: installation.ID, DataDir: dataDir, Now: config.Now, FreeSpace: backup.FreeSpace,
	}
	if config.Backups != nil {
		if backups.Plan, err = config.Backups.Resolve(dataDir, db.IsSQLite()); err != nil {
			return nil, err
		}
	}
	return backups, nil
}

func connect(config Config) (*store.DB, error) {
	if config.DatabaseURL != "" {
		return store.ConnectPostgres(config.DatabaseURL)
	}
	return store.ConnectSQLite(filepath.Join(config.DataDir, databaseFile))
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Restore loads the backup at path into an empty installation, and repeats the later acts that took access or data away.
// If it fails, it leaves nothing behind, unless its error is ErrRestoreUnfinished.
func Restore(ctx context.Context, config Config, path string, options backup.RestoreOptions) (backup.Report, error) {
	dataDir, err := filepath.Abs(config.DataDir)
	if err != nil {
		return backup.Report{}, err
	}
	file, err := backup.Open(path)
	if err != nil {
		return backup.Report{}, err
	}
	defer file.Close()
	if config.Secret != "" && config.Secret != file.Secret {
		return backup.Report{}, file.Explain(errors.New("DAKA_SECRET differs from the backup's secret: unset it, and restore again"))
	}
	created := missingPaths(config.DataDir)
	reconciler := &backup.Reconciler{RestoreOptions: options, File: file, DataDir: dataDir, Now: config.Now()}
	err = restore(ctx, config, reconciler)
	if err != nil && !errors.Is(err, ErrRestoreUnfinished) {
		if !errors.Is(err, store.ErrInUse) { // otherwise the files are a server's that started meanwhile
			for _, path := range created {
				_ = os.Remove(path) // most were never made
			}
		}
		return backup.Report{}, file.Explain(err)
	}
	reconciler.LeaveAddress()
	if err != nil {
		return reconciler.Report, err
	}
	if err := finishRestore(ctx, config); err != nil {
		return reconciler.Report, fmt.Errorf("%w: a server will finish its purges and write its notes: %w", ErrRestoreUnfinished, err)
	}
	return reconciler.Report, nil
}

// finishRestore does at once what a server's jobs would, so that no command sees the children of a purged campaign.
func finishRestore(ctx context.Context, config Config) (err error) {
	app, err := Open(ctx, config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, app.Close()) }()
	if err := app.Results.FinishPurges(ctx); err != nil {
		return err
	}
	return app.Backups.CopyNotes(ctx)
}

// missingPaths lists what a restore may create, innermost first.
func missingPaths(dir string) (paths []string) {
	names := []string{ServeLockFile, migrateLockFile}
	if isMissing(filepath.Join(dir, databaseFile)) {
		names = append(names, databaseFile, databaseFile+"-wal", databaseFile+"-shm")
	}
	for _, name := range names {
		if path := filepath.Join(dir, name); isMissing(path) {
			paths = append(paths, path)
		}
	}
	for dir = filepath.Clean(dir); isMissing(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		paths = append(paths, dir)
	}
	return paths
}

// ErrRestoreUnfinished says that a restore failed after its data was stored.
var ErrRestoreUnfinished = errors.New("the data is restored, but a last step failed")

func restore(ctx context.Context, config Config, reconciler *backup.Reconciler) error {
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return err
	}
	if config.DatabaseURL == "" {
		for _, name := range []string{ServeLockFile, migrateLockFile} {
			held := flock.New(filepath.Join(config.DataDir, name))
			if alone, err := held.TryLock(); err != nil {
				return err
			} else if !alone {
				return store.ErrInUse
			}
			defer held.Close()
		}
	}
	db, err := connect(config)
	if err != nil {
		return err
	}
	defer db.Close()
	file, draft := reconciler.File, ""
	err = db.Restore(ctx, file.Schema, func(loader *store.Loader) (err error) {
		if draft, err = draftSecret(config, file.Secret, loader.Replaced); err != nil {
			return err
		}
		reconciler.Report.Summary, err = file.Load(ctx, loader)
		return err
	}, func(tx *store.Tx) error { return reconciler.Apply(ctx, tx) })
	if draft == "" {
		return err
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	if err := backup.Publish(draft, filepath.Join(config.DataDir, secretFile)); err != nil {
		return fmt.Errorf("%w: the secret isn't in place: %w", ErrRestoreUnfinished, err)
	}
	return nil
}

// draftSecret writes the backup's secret beside its place, and returns that path, or "" if there is no need.
func draftSecret(config Config, text string, replaced model.Installation) (string, error) {
	if _, err := secret.New(text); err != nil || config.Secret != "" {
		return "", err
	}
	path := filepath.Join(config.DataDir, secretFile)
	switch present, err := secret.Load(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", fmt.Errorf("%s: %w", path, err)
	case present.Reveal() == text:
		return "", nil
	case !hmac.Equal(fingerprintOf(present), replaced.Fingerprint),
		config.DatabaseURL != "" && !isMissing(filepath.Join(config.DataDir, databaseFile)):
		return "", fmt.Errorf("%s may be another installation's secret: move it away, or choose another --data", path)
	}
	draft, err := os.CreateTemp(config.DataDir, ".secret-*")
	if err != nil {
		return "", err
	}
	_, err = draft.WriteString(text + "\n")
	return draft.Name(), errors.Join(err, draft.Sync(), draft.Close())
}
