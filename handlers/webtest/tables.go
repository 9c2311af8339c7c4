package webtest

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"daka/services/testkit/apptest"
)

// Tables notices any change to an installation's rows, and can undo it.
type Tables struct {
	app     *apptest.App
	DB      *sql.DB
	names   []string
	allRows *sql.Stmt
	Kept    map[string]string // each table's rows, as Keep last saw them
}

// NewTables keeps the present rows of an installation.
func NewTables(t *testing.T, app *apptest.App) *Tables {
	// Foreign keys are off on this one connection, so that tables can be put back in any order.
	driver, address, setUp := "sqlite", filepath.Join(app.Config.DataDir, "daka.db"), "PRAGMA synchronous = OFF"
	list := `SELECT m.name, group_concat('quote(' || c.name || ')', ' || ') FROM sqlite_master m, pragma_table_info(m.name) c
		WHERE m.type = 'table' AND m.name NOT LIKE 'sqlite%' GROUP BY m.name`
	if app.Config.DatabaseURL != "" {
		driver, address = "pgx", app.Config.DatabaseURL
		setUp = "SET session_replication_role = replica; SET synchronous_commit = off; SET jit = off"
		list = `SELECT tablename, tablename || '::text' FROM pg_tables WHERE schemaname = current_schema()`
	}
	db, err := sql.Open(driver, address)
	app.Must(err)
	t.Cleanup(func() { app.Must(db.Close()) })
	db.SetMaxOpenConns(1)
	k := &Tables{app: app, DB: db}
	k.exec(setUp)
	var selects []string
	for name, row := range k.pairs(db.QueryContext(app.Ctx, list)) {
		k.names = append(k.names, name)
		selects = append(selects, fmt.Sprintf("SELECT '%s', %s FROM %[1]s", name, row))
		k.exec("CREATE TEMP TABLE kept_" + name + " AS SELECT * FROM " + name)
	}
	k.allRows, err = db.PrepareContext(app.Ctx, strings.Join(selects, " UNION ALL "))
	app.Must(err)
	k.Kept = k.read()
	return k
}

func (k *Tables) exec(statements string) {
	_, err := k.DB.ExecContext(k.app.Ctx, statements)
	k.app.Must(err)
}

// pairs joins the sorted values of each key.
func (k *Tables) pairs(rows *sql.Rows, err error) map[string]string {
	k.app.Must(err)
	defer rows.Close()
	lists, joined := map[string][]string{}, map[string]string{}
	for rows.Next() {
		var key, value string
		k.app.Must(rows.Scan(&key, &value))
		lists[key] = append(lists[key], value)
	}
	k.app.Must(rows.Err())
	for key, list := range lists {
		slices.Sort(list)
		joined[key] = strings.Join(list, "\n")
	}
	return joined
}

func (k *Tables) read() map[string]string { return k.pairs(k.allRows.QueryContext(k.app.Ctx)) }

func (k *Tables) copyChanged(now map[string]string, to, from string) (changed []string) {
	var statements string
	for _, name := range k.names {
		if now[name] != k.Kept[name] {
			changed = append(changed, name)
			statements += fmt.Sprintf("DELETE FROM %s; INSERT INTO %[1]s SELECT * FROM %s;", to+name, from+name)
		}
	}
	if statements != "" {
		k.exec(statements)
	}
	return changed
}

// Keep makes the present rows those that Undo returns to.
func (k *Tables) Keep() {
	now := k.read()
	k.copyChanged(now, "kept_", "")
	k.Kept = now
}

// Undo puts back the tables that have changed, and names them.
func (k *Tables) Undo() []string {
	changed := k.copyChanged(k.read(), "", "kept_")
	if len(changed) > 0 {
		k.app.Must(k.app.Catalog.Reload(k.app.Ctx))
	}
	return changed
}

// Counts gives the rows of each table, but for the receipts of forms.
func (k *Tables) Counts() map[string]int {
	counts := map[string]int{}
	for _, name := range k.names {
		var count int
		k.app.Must(k.DB.QueryRowContext(k.app.Ctx, "SELECT count(*) FROM "+name).Scan(&count))
		if name != "form_receipts" && count > 0 {
			counts[name] = count
		}
	}
	return counts
}
