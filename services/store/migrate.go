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

	"daka/services/spelling"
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
	if err == nil && stored > known {
		return errNewerSchema("database", stored, known)
	}
	return err
}

func errNewerSchema(holder string, stored, known int64) error {
	return fmt.Errorf("the %s has schema %d, but this program knows only up to %d: run a newer daka", holder, stored, known)
}

// step is one migration, in one dialect.
type step struct {
	version int64
	text    string
}

// afterSteps holds the parts of migrations that SQL can't do.
var afterSteps = map[int64]func(context.Context, *sql.Tx) error{15: readGrades}

func (s step) run(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, s.text); err != nil || afterSteps[s.version] == nil {
		return err
	}
	return afterSteps[s.version](ctx, tx)
}

func readGrades(ctx context.Context, tx *sql.Tx) error {
	type row struct {
		id    int64
		label string
	}
	classes, err := all(ctx, Queries{conn: tx, dialect: &dialect{}}, func(r *row) []any { return []any{&r.id, &r.label} },
		`SELECT id, label FROM classes`)
	for i := 0; i < len(classes) && err == nil; i++ {
		read := spelling.ParseClass(classes[i].label)
		_, err = tx.ExecContext(ctx, `UPDATE classes SET grade = $1, number = $2 WHERE id = $3`, read.Grade, read.Number, classes[i].id)
	}
	return err
}

// own drops the sections of a migration that are headed "-- for" the other database.
func (d *dialect) own(migration string) string {
	sections := strings.Split(migration, "\n-- for ")
	text := sections[0]
	for _, section := range sections[1:] {
		if database, statements, _ := strings.Cut(section, "\n"); slices.Contains([]string{d.name, "both"}, strings.TrimSpace(database)) {
			text += statements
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
		steps = append(steps, step{version, d.own(string(text))})
	}
	return steps, nil
}

func (d *dialect) migrations() ([]*goose.Migration, error) {
	steps, err := d.steps()
	var migrations []*goose.Migration
	for _, step := range steps {
		migrations = append(migrations, goose.NewGoMigration(step.version, &goose.GoFunc{RunTx: step.run}, nil))
	}
	return migrations, err
}
