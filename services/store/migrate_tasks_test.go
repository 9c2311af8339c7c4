package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"daka/services/testenv"
)

func TestTheUpgradeGivesEachTaskToTheDivisionThatHadIt(t *testing.T) {
	t.Parallel()
	for name, connect := range map[string]func(*testing.T) (*DB, error){
		"sqlite":   func(t *testing.T) (*DB, error) { return ConnectSQLite(filepath.Join(t.TempDir(), "daka.db")) },
		"postgres": func(t *testing.T) (*DB, error) { return ConnectPostgres(testenv.PostgresURL(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db, err := connect(t)
			testenv.Must(t, err)
			defer db.Close()
			steps, err := db.dialect.steps()
			testenv.Must(t, err)
			upgrade := steps[slices.IndexFunc(steps, func(s step) bool { return strings.Contains(s.text, "tasks_by_division") })]
			_, err = db.writer.ExecContext(t.Context(), `
				CREATE TABLE campaigns (id BIGINT, divisions TEXT, results_id BIGINT);
				CREATE TABLE tasks (campaign_id BIGINT, day INTEGER, grade INTEGER);
				CREATE TABLE arrivals (campaign_id BIGINT, day INTEGER);
				CREATE TABLE remarkings (campaign_id BIGINT, day INTEGER, staff_id BIGINT, due_at BIGINT);
				INSERT INTO campaigns VALUES (1, '[{"name":"低","from":1,"to":4},{"name":"高","from":10,"to":12}]', 0), (2, 'null', 7);
				INSERT INTO tasks VALUES (1, 1, 0), (1, 1, 1), (1, 1, 4), (1, 2, 4), (1, 2, 7), (1, 2, 11), (2, 1, 0), (2, 1, 1);
				INSERT INTO arrivals VALUES (1, 1), (2, 1);`+upgrade.text)
			testenv.Must(t, err)
			divisions, err := all(t.Context(), db.Queries, itself[string], `SELECT division FROM tasks ORDER BY campaign_id, day, grade`)
			if want := []string{"", "低", "#4", "低", "#7", "高", "", "#1"}; err != nil || !slices.Equal(divisions, want) {
				t.Errorf("got %q, %v; want %q", divisions, err, want)
			}
			pending, err := all(t.Context(), db.Queries, itself[int64], `SELECT campaign_id * 10 + day FROM remarkings`)
			if err != nil || fmt.Sprint(pending) != "[11]" {
				t.Errorf("the marks of %v are to be checked, %v", pending, err)
			}
		})
	}
}
