package apptest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"daka/services/storage/store"
	"daka/services/testkit/testenv"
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

var migratedPostgres struct {
	sync.Once
	name string
	err  error
}

// clonePostgres returns the address of a copy of this process's template, which is migrated once.
func clonePostgres(t testing.TB) string {
	t.Helper()
	server, template := testenv.Need(t, "DAKA_TEST_POSTGRES"), &migratedPostgres
	template.Do(func() { template.name, template.err = makeTemplate(server) })
	testenv.Must(t, template.err)
	name, address, err := createDatabase(server, template.name)
	testenv.Must(t, err)
	t.Cleanup(func() { testenv.Must(t, execute(server, "DROP DATABASE "+name+" WITH (FORCE)")) })
	return address
}

func makeTemplate(server string) (name string, err error) {
	name, address, err := createDatabase(server, "template0")
	if err != nil {
		return "", err
	}
	db, err := store.OpenPostgres(context.Background(), address)
	if err != nil {
		return "", err
	}
	return name, db.Close()
}

func createDatabase(server, template string) (name, address string, err error) {
	parsed, err := url.Parse(server)
	if err != nil {
		return "", "", err
	}
	name = "test_" + strings.ToLower(rand.Text())
	parsed.Path = name
	return name, parsed.String(), execute(server, "CREATE DATABASE "+name+" TEMPLATE "+template)
}

func execute(server, statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}
