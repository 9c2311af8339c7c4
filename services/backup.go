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

	"daka/services/backup"
	"daka/services/secret"
	"daka/services/store"
)

// Backup writes an installation to path. Unlike Open, it neither creates nor migrates one, so a
// mistyped folder yields no empty backup, and a new program can save an old database before an upgrade.
func Backup(ctx context.Context, config Config, path string) (backup.Summary, error) {
	db, err := connectInstalled(ctx, config)
	if err != nil {
		return backup.Summary{}, err
	}
	defer db.Close()
	keys, _, err := identify(ctx, db, config)
	if err != nil {
		return backup.Summary{}, err
	}
	return (&backup.Service{DB: db, Keys: keys, Now: config.Now}).Take(ctx, path)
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

// Restore loads the backup at path into an empty installation. If it fails, it leaves nothing behind.
func Restore(ctx context.Context, config Config, path string) (backup.Summary, error) {
	file, err := backup.Open(path)
	if err != nil {
		return backup.Summary{}, err
	}
	defer file.Close()
	if config.Secret != "" && config.Secret != file.Secret {
		return backup.Summary{}, file.Explain(errors.New("DAKA_SECRET differs from the backup's secret: unset it, and restore again"))
	}
	created := missingPaths(config.DataDir)
	summary, err := restore(ctx, config, file)
	if err == nil || errors.Is(err, errSecretUnsaved) {
		return summary, err
	}
	if !errors.Is(err, store.ErrInUse) { // otherwise the files are a server's that started meanwhile
		for _, path := range created {
			_ = os.Remove(path) // most were never made
		}
	}
	return summary, file.Explain(err)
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

var errSecretUnsaved = errors.New("the data is restored, but the secret isn't in place")

func restore(ctx context.Context, config Config, file *backup.File) (summary backup.Summary, err error) {
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return summary, err
	}
	if config.DatabaseURL == "" {
		for _, name := range []string{ServeLockFile, migrateLockFile} {
			held := flock.New(filepath.Join(config.DataDir, name))
			if alone, err := held.TryLock(); err != nil {
				return summary, err
			} else if !alone {
				return summary, store.ErrInUse
			}
			defer held.Close()
		}
	}
	db, err := connect(config)
	if err != nil {
		return summary, err
	}
	defer db.Close()
	var draft string
	err = db.Restore(ctx, file.Schema, func(loader *store.Loader) (err error) {
		if draft, err = draftSecret(config, file.Secret, loader.Replaced); err != nil {
			return err
		}
		summary, err = file.Load(ctx, loader)
		return err
	})
	if draft == "" {
		return summary, err
	}
	if err != nil {
		return summary, errors.Join(err, os.Remove(draft))
	}
	if err := backup.Publish(draft, filepath.Join(config.DataDir, secretFile)); err != nil {
		return summary, fmt.Errorf("%w: %w", errSecretUnsaved, err)
	}
	return summary, nil
}

// draftSecret writes the backup's secret beside its place, and returns that path, or "" if there is no need.
func draftSecret(config Config, text string, replaced store.Installation) (string, error) {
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
