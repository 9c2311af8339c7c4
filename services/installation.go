package services

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"daka/services/domain/model"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// The files of the data folder.
const (
	secretFile      = "secret.key"
	databaseFile    = "daka.db"
	migrateLockFile = "migrate.lock"
	// ServeLockFile is locked by the server of a SQLite installation, which can have only one.
	ServeLockFile = "serve.lock"
)

// RequireInstallation fails if there is no installation yet, as with a mistyped folder. Unlike Open, it creates nothing.
func RequireInstallation(ctx context.Context, config Config) error {
	db, err := connectInstalled(ctx, config)
	if err != nil {
		return err
	}
	return db.Close()
}

func connectInstalled(ctx context.Context, config Config) (*store.DB, error) {
	none := errors.New("there is no installation here: check --data and --db, or begin one with daka campaign create")
	if config.DatabaseURL == "" && isMissing(filepath.Join(config.DataDir, databaseFile)) {
		return nil, none
	}
	db, err := connect(config)
	if err != nil {
		return nil, err
	}
	schema, err := db.Schema(ctx)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if _, err := db.Installation(ctx); schema == 0 || errors.Is(err, store.ErrNotFound) {
		return nil, errors.Join(none, db.Close())
	}
	return db, nil
}

// connect opens the database without creating or migrating its schema.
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

// openDatabase creates the data folder, and creates or migrates the schema.
func openDatabase(ctx context.Context, config Config) (*store.DB, error) {
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return nil, err
	}
	store.MakePrivate(filepath.Join(config.DataDir, secretFile))
	store.MakePrivateSQLite(filepath.Join(config.DataDir, databaseFile)) // even one left behind by a move to PostgreSQL
	if config.DatabaseURL != "" {
		return store.OpenPostgres(ctx, config.DatabaseURL)
	}
	// goose has no lock for SQLite, and a command may start at the same moment as the server.
	migrating := flock.New(filepath.Join(config.DataDir, migrateLockFile))
	if err := migrating.Lock(); err != nil {
		return nil, err
	}
	defer migrating.Close()
	return store.OpenSQLite(ctx, filepath.Join(config.DataDir, databaseFile))
}

// identify returns the installation's record and keys, and creates both if the database is new.
// It refuses any secret but the installation's own, since every printed code would fail with another.
func identify(ctx context.Context, db *store.DB, config Config) (*secret.Keys, model.Installation, error) {
	installation, err := db.Installation(ctx)
	isNew := errors.Is(err, store.ErrNotFound)
	if err != nil && !isNew {
		return nil, installation, err
	}
	keys, err := loadKeys(config, isNew)
	if err != nil {
		return nil, installation, err
	}
	fingerprint := fingerprintOf(keys)
	if isNew {
		if installation, err = install(ctx, db, fingerprint); err != nil {
			return nil, installation, fmt.Errorf("setting up the installation: %w", err)
		}
	}
	if !hmac.Equal(installation.Fingerprint, fingerprint) {
		return nil, installation, fmt.Errorf("this secret differs from the one that the database was set up with: %s", secretRemedy(config))
	}
	return keys, installation, nil
}

// install stores a new installation's record, and returns the stored one, which another process may have written first.
func install(ctx context.Context, db *store.DB, fingerprint []byte) (installation model.Installation, err error) {
	err = db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Install(ctx, strings.ToLower(rand.Text()[:10]), fingerprint); err != nil {
			return err
		}
		installation, err = tx.Installation(ctx)
		return err
	})
	return installation, err
}

func fingerprintOf(keys *secret.Keys) []byte { return keys.For("fingerprint") }

func loadKeys(config Config, mayGenerate bool) (*secret.Keys, error) {
	if config.Secret != "" {
		return secret.New(config.Secret)
	}
	path := filepath.Join(config.DataDir, secretFile)
	keys, err := secret.Load(path)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return keys, err
	case mayGenerate:
		return secret.Generate(path)
	default:
		return nil, fmt.Errorf("the database is set up, but its secret is missing: %s", secretRemedy(config))
	}
}

func secretRemedy(config Config) string {
	return fmt.Sprintf("copy the installation's %s into %s, or set DAKA_SECRET to its text", secretFile, config.DataDir)
}
