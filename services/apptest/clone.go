package apptest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"daka/services/store"
	"daka/services/testenv"
)

// migratedSQLite is a database file with every table and no installation, so that each copy gets an identity of its own.
var migratedSQLite = sync.OnceValues(func() ([]byte, error) {
	folder, err := os.MkdirTemp("", "daka-template-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "daka.db")
	db, err := store.OpenSQLite(context.Background(), path)
	if err != nil {
		return nil, err
	}
	if err := db.Close(); err != nil { // which folds the log into the file
		return nil, err
	}
	return os.ReadFile(path)
})

func cloneSQLite(t testing.TB, path string) {
	t.Helper()
	file, err := migratedSQLite()
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(path, file, 0o600))
}
