package services

import (
	"context"
	"crypto/hmac"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"daka/services/domain/model"
	"daka/services/ops/backup"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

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
		if !errors.Is(err, store.ErrInUse) { // otherwise the files belong to a server that started meanwhile
			for _, path := range created {
				_ = os.Remove(path) // most were never made
			}
		}
		return backup.Report{}, file.Explain(err)
	}
	reconciler.WriteForwarding()
	if err != nil {
		return reconciler.Report, err
	}
	if err := finishRestore(ctx, config); err != nil {
		return reconciler.Report, fmt.Errorf("%w: a server will finish its purges and write its notes: %w", ErrRestoreUnfinished, err)
	}
	return reconciler.Report, nil
}

// finishRestore runs the pending purges now, and doesn't leave them to a server's jobs, so that no command sees purged children.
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

// ErrRestoreUnfinished means that a restore failed after its data was stored.
var ErrRestoreUnfinished = errors.New("the data is restored, but a last step failed")

func restore(ctx context.Context, config Config, reconciler *backup.Reconciler) error {
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return err
	}
	if config.DatabaseURL == "" {
		for _, name := range []string{ServeLockFile, migrateLockFile} {
			lockFile := flock.New(filepath.Join(config.DataDir, name))
			locked, err := lockFile.TryLock()
			if err != nil {
				return err
			}
			if !locked {
				return store.ErrInUse
			}
			defer lockFile.Close()
		}
	}
	db, err := connect(config)
	if err != nil {
		return err
	}
	defer db.Close()
	file := reconciler.File
	var draft string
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

// draftSecret writes the backup's secret to a temporary file in the data folder, and returns its path.
// It returns "" if no file is needed, because the secret is in place already or comes from DAKA_SECRET.
func draftSecret(config Config, text string, replaced model.Installation) (string, error) {
	if _, err := secret.New(text); err != nil {
		return "", err
	}
	if config.Secret != "" {
		return "", nil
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
	if _, err := draft.WriteString(text + "\n"); err != nil {
		return draft.Name(), errors.Join(err, draft.Close())
	}
	return draft.Name(), errors.Join(draft.Sync(), draft.Close())
}
