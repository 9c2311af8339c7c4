package backup_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"daka/services"
	"daka/services/activity/tasks"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/ops/backup"
	"daka/services/platform/sheet"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
)

const (
	releasedBackup = "testdata/schema-12.backup"
	fixtureSecret  = "an-invented-secret-for-the-fixtures-only"
)

// place is where an installation may be. Its folder doesn't exist at first.
type place struct {
	services.Config
	t     *testing.T
	clock *testenv.Clock
}

func newPlace(t *testing.T, database string) place {
	clock := testenv.NewClock("2026-12-10T16:00:00+08:00")
	p := place{services.Config{DataDir: filepath.Join(t.TempDir(), "new", "data"), Now: clock.Now}, t, clock}
	if database == "postgres" {
		p.DatabaseURL = testenv.PostgresURL(t)
	}
	return p
}

func onBoth(t *testing.T, test func(t *testing.T, database string)) {
	for _, database := range []string{"sqlite", "postgres"} {
		t.Run(database, func(t *testing.T) { test(t, database) })
	}
}

func (p place) open() *apptest.App {
	return (&apptest.App{Config: p.Config, Clock: p.clock}).Another(p.t)
}

func (p place) restore(path string) error {
	_, err := services.Restore(p.t.Context(), p.Config, path, backup.RestoreOptions{})
	return err
}

func (p place) restored(path string) place {
	p.t.Helper()
	testenv.Must(p.t, p.restore(path))
	return p
}

func (p place) backup() string {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), "daka.backup")
	_, err := services.Backup(p.t.Context(), p.Config, path)
	testenv.Must(p.t, err)
	return path
}

// sql connects past the store.
func (p place) sql() *sql.DB {
	driver, address := "pgx", p.DatabaseURL
	if address == "" {
		testenv.Must(p.t, os.MkdirAll(p.DataDir, 0o700))
		driver, address = "sqlite", filepath.Join(p.DataDir, "daka.db")
	}
	db, err := sql.Open(driver, address)
	testenv.Must(p.t, err)
	p.t.Cleanup(func() { db.Close() })
	return db
}

func (p place) exec(text string) {
	p.t.Helper()
	_, err := p.sql().ExecContext(p.t.Context(), text)
	testenv.Must(p.t, err)
}

func (p place) column(query string) (values []string) {
	p.t.Helper()
	rows, err := p.sql().QueryContext(p.t.Context(), query)
	testenv.Must(p.t, err)
	defer rows.Close()
	for rows.Next() {
		values = append(values, "")
		testenv.Must(p.t, rows.Scan(&values[len(values)-1]))
	}
	testenv.Must(p.t, rows.Err())
	return values
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	testenv.Must(t, err)
	return data
}

func saved(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	testenv.Must(t, os.WriteFile(path, data, 0o600))
	return path
}

func unpack(t *testing.T, path string) string {
	t.Helper()
	reader, err := gzip.NewReader(bytes.NewReader(read(t, path)))
	testenv.Must(t, err)
	text, err := io.ReadAll(reader)
	testenv.Must(t, err)
	return string(text)
}

func pack(t *testing.T, text string) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := io.WriteString(writer, text)
	testenv.Must(t, err)
	testenv.Must(t, writer.Close())
	return packed.Bytes()
}

// contents returns each table's rows in a backup, sorted.
func contents(t *testing.T, path string) map[string][]string {
	tables := map[string][]string{}
	var heading struct{ Table string }
	for line := range strings.Lines(unpack(t, path)) {
		if line[0] == '[' {
			tables[heading.Table] = append(tables[heading.Table], line)
			slices.Sort(tables[heading.Table])
		} else if testenv.Must(t, json.Unmarshal([]byte(line), &heading)); heading.Table != "" && tables[heading.Table] == nil {
			tables[heading.Table] = []string{}
		}
	}
	return tables
}

func same[T comparable](t *testing.T, got, want T) {
	if t.Helper(); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func refused(t *testing.T, err error, cause string) {
	if t.Helper(); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error that says %q", err, cause)
	}
}

func scores(app *apptest.App, slug string) string {
	app.T.Helper()
	campaign, err := app.Catalog.BySlug(app.Ctx, slug)
	app.Must(err)
	var scores []int64
	for _, row := range app.Board(campaign, rankings.Students, "overall").Rows {
		scores = append(scores, row.Score)
	}
	return fmt.Sprint(scores)
}

// holdsTheFixture uses what people took away from the invented installation in testdata.
func holdsTheFixture(t *testing.T, app *apptest.App) {
	t.Helper()
	var printed map[string]string
	app.Must(json.Unmarshal(read(t, "testdata/printed.json"), &printed))
	ctx, operator := app.Ctx, access.Operator()
	ended, err := app.Catalog.BySlug(ctx, "ended")
	app.Must(err)
	running, err := app.Catalog.BySlug(ctx, "read")
	app.Must(err)

	app.Case(t, "the boards", func(t *testing.T) {
		same(t, scores(app, "ended"), "[40 20 20 10]")
		same(t, scores(app, "read"), "[107]") // one student is disqualified, and one deleted
	})
	app.Case(t, "a printed code", func(t *testing.T) {
		student, err := app.Students.Identify(ctx, printed["code"], "192.0.2.1")
		app.Must(err)
		same(t, student.Name, "学生戊")
	})
	app.Case(t, "a password", func(*testing.T) {
		_, err := app.Accounts.SignIn(ctx, "admin@example.com", "correct horse battery", "192.0.2.1")
		app.Must(err)
	})
	app.Case(t, "a partner's key", func(*testing.T) {
		_, err := app.Partners.Admit(ctx, running, printed["partner_key"])
		app.Must(err)
	})
	app.Case(t, "a certificate", func(t *testing.T) {
		honour, err := app.Results.Verify(ctx, ended, printed["certificate"])
		app.Must(err)
		same(t, honour.Name+honour.Award, "学生甲金奖")
	})
	app.Case(t, "a draw", func(t *testing.T) {
		draw, err := app.Results.Files(ctx, ended.ID, 1)
		app.Must(err)
		same(t, strings.Count(draw.Order, "\n"), 2)
	})
	app.Case(t, "a task", func(t *testing.T) {
		task, err := app.Tasks.Open(ctx, operator, running, tasks.Slot{Date: "2026-12-11"})
		app.Must(err)
		same(t, fmt.Sprint(task.Text, len(task.Questions)), "读一首诗1")
	})
	app.Case(t, "claims", func(t *testing.T) {
		claims := app.CSV(func(out sheet.Writer) error { return app.Rewards.Export(ctx, operator, running, out) })
		same(t, strings.Contains(claims, "书签,虚构三小,1班,1,学生戊,"), true)
		reward, err := app.Rewards.Find(ctx, running.ID, 1)
		app.Must(err)
		same(t, reward.Claimed, 2) // the deleted student's claim counts
	})
	app.Case(t, "a webhook", func(t *testing.T) {
		endpoints, err := app.Webhooks.List(ctx, operator, running.ID)
		app.Must(err)
		same(t, endpoints[0].URL, "https://partner.example/daka")
	})
	app.Case(t, "the site's settings", func(t *testing.T) {
		settings, err := app.DB.SiteSettings(ctx)
		app.Must(err)
		same(t, settings.Privacy, "Invented: it's \"quoted\",\nwith a \\ and <b>.")
	})
	app.Case(t, "the roster takes a new student, who checks in", func(t *testing.T) {
		const deletedID = 7
		students := app.Enrol(running, "虚构三小,3班,20,学生癸\n")
		same(t, len(students), 4)
		same(t, students[2].Name, "学生壬") // from an import that was committed, but not yet written
		same(t, students[2].ID > deletedID, true)
		_, err = app.Checkins.Tap(ctx, running, app.Consenting(students[3]))
		app.Must(err)
		same(t, strings.Count(scores(app, "read"), " "), 1)
	})
}
