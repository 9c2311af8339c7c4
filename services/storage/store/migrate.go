package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

func (db *DB) migrate(ctx context.Context) error {
	migrations, err := db.dialect.migrations()
	if err != nil {
		return err
	}
	options := []goose.ProviderOption{goose.WithGoMigrations(migrations...)}
	if db.dialect == postgres {
		const everySecond, forFiveMinutes = 1, 300
		locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(everySecond, forFiveMinutes))
		if err != nil {
			return err
		}
		options = append(options, goose.WithSessionLocker(locker))
	}
	provider, err := goose.NewProvider(db.dialect.goose, db.writer, nil, options...)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return errNewerSchema("database", stored, known)
	}
	return nil
}

func errNewerSchema(holder string, stored, known int64) error {
	return fmt.Errorf("the %s has schema %d, but this program knows only up to %d: run a newer daka", holder, stored, known)
}

// step is one migration, in one dialect.
type step struct {
	version int64
	text    string
}

func (s step) run(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, s.text); err != nil {
		return err
	}
	if after := afterSteps[s.version]; after != nil {
		return after(ctx, tx)
	}
	return nil
}

// translate returns a migration in this dialect: without the sections headed "-- for" the other database, and with its macros expanded.
func (d *dialect) translate(migration string) string {
	sections := strings.Split(migration, "\n-- for ")
	text := sections[0]
	for _, section := range sections[1:] {
		if database, statements, _ := strings.Cut(section, "\n"); slices.Contains([]string{d.name, "both"}, strings.TrimSpace(database)) {
			text += "\n" + statements // the line before may end in a comment
		}
	}
	return d.schema.Replace(text)
}

func (d *dialect) steps() ([]step, error) {
	paths, err := fs.Glob(migrationFiles, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	var steps []step
	for _, path := range paths {
		version, err := goose.NumericComponent(path)
		if err != nil {
			return nil, err
		}
		text, err := migrationFiles.ReadFile(path)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step{version: version, text: d.translate(string(text))})
	}
	return steps, nil
}

func (d *dialect) migrations() ([]*goose.Migration, error) {
	steps, err := d.steps()
	if err != nil {
		return nil, err
	}
	var migrations []*goose.Migration
	for _, step := range steps {
		migrations = append(migrations, goose.NewGoMigration(step.version, &goose.GoFunc{RunTx: step.run}, nil))
	}
	return migrations, nil
}
