package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

// withMigration runs a test on each kind of empty database, with the text of the first migration that holds a word.
func withMigration(t *testing.T, word string, test func(t *testing.T, db *DB, upgrade string)) {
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
			test(t, db, steps[slices.IndexFunc(steps, func(s step) bool { return strings.Contains(s.text, word) })].text)
		})
	}
}

func TestTheUpgradeForgetsTheReasonsOfPurgedCampaignsAndDeletedChildren(t *testing.T) {
	t.Parallel()
	withMigration(t, "campaign_reasons", func(t *testing.T, db *DB, upgrade string) {
		// Student 8, whom ruling 1 touched, was deleted. Campaign 2 was purged.
		_, err := db.writer.ExecContext(t.Context(), `
				CREATE TABLE campaigns (id BIGINT PRIMARY KEY, purged_at BIGINT);
				CREATE TABLE students (class_id BIGINT, joined_at BIGINT);
				CREATE TABLE audit_log (id BIGINT PRIMARY KEY, at BIGINT, action TEXT, campaign_id BIGINT, student_id BIGINT, detail TEXT);
				CREATE TABLE audit_reasons (audit_id BIGINT, student_id BIGINT, reason TEXT);
				CREATE TABLE rulings (id BIGINT, campaign_id BIGINT, kind TEXT, made_at BIGINT, reason TEXT, reversal_reason TEXT);
				CREATE TABLE ruled_students (student_id BIGINT, ruling_id BIGINT);
				CREATE TABLE entries (student_id BIGINT, source INTEGER, reason TEXT);
				INSERT INTO campaigns VALUES (1, 0), (2, 5);
				INSERT INTO audit_log VALUES (1, 0, 'results_reopen', 1, 0, 'kept'), (2, 0, 'results_reopen', 2, 0, 'purged'),
					(3, 0, 'review_dismiss', 1, 0, 'School: dismissed'), (4, 0, 'review_dismiss', 2, 0, 'School: purged'),
					(5, 100, 'review_void', 1, 7, ''), (6, 100, 'review_void', 1, 8, ''), (7, 900000, 'review_void', 1, 7, '');
				INSERT INTO audit_reasons VALUES (5, 7, 'deleted'), (7, 7, 'later');
				INSERT INTO rulings VALUES (1, 1, 'void', 100, 'deleted', ''), (2, 1, 'void', 900000, 'later', '');
				INSERT INTO ruled_students VALUES (7, 1), (7, 2);
				INSERT INTO entries VALUES (7, 9, 'deleted'), (7, 9, 'later'), (7, 5, 'granted');`+upgrade)
		testenv.Must(t, err)
		for query, want := range map[string]string{
			`SELECT detail FROM audit_log`:        "School School",
			`SELECT reason FROM campaign_reasons`: "dismissed kept",
			`SELECT reason FROM audit_reasons`:    "later",
			`SELECT reason FROM rulings`:          "later",
			`SELECT reason FROM entries`:          "granted later",
		} {
			t.Run(query, func(t *testing.T) {
				texts, err := all(t.Context(), db.Queries, singleColumn[string], query+` ORDER BY 1`)
				if got := strings.TrimSpace(strings.Join(texts, " ")); err != nil || got != want {
					t.Errorf("got %q, %v; want %q", got, err, want)
				}
			})
		}
	})
}

func TestTheUpgradeGivesEachTaskToTheDivisionThatHadIt(t *testing.T) {
	t.Parallel()
	withMigration(t, "tasks_by_division", func(t *testing.T, db *DB, upgrade string) {
		_, err := db.writer.ExecContext(t.Context(), `
				CREATE TABLE campaigns (id BIGINT, divisions TEXT, results_id BIGINT);
				CREATE TABLE tasks (campaign_id BIGINT, day INTEGER, grade INTEGER);
				CREATE TABLE arrivals (campaign_id BIGINT, day INTEGER);
				CREATE TABLE remarkings (campaign_id BIGINT, day INTEGER, staff_id BIGINT, due_at BIGINT);
				INSERT INTO campaigns VALUES (1, '[{"name":"低","from":1,"to":4},{"name":"高","from":10,"to":12}]', 0), (2, 'null', 7);
				INSERT INTO tasks VALUES (1, 1, 0), (1, 1, 1), (1, 1, 4), (1, 2, 4), (1, 2, 7), (1, 2, 11), (2, 1, 0), (2, 1, 1);
				INSERT INTO arrivals VALUES (1, 1), (2, 1);`+upgrade)
		testenv.Must(t, err)
		divisions, err := all(t.Context(), db.Queries, singleColumn[string], `SELECT division FROM tasks ORDER BY campaign_id, day, grade`)
		if want := []string{"", "低", "#4", "低", "#7", "高", "", "#1"}; err != nil || !slices.Equal(divisions, want) {
			t.Errorf("got %q, %v; want %q", divisions, err, want)
		}
		pending, err := all(t.Context(), db.Queries, singleColumn[int64], `SELECT campaign_id * 10 + day FROM remarkings`)
		if err != nil || fmt.Sprint(pending) != "[11]" {
			t.Errorf("the marks of %v are to be checked, %v", pending, err)
		}
	})
}

func TestTheUpgradeKeepsAnAnnouncedNumberOfDaysForFinishers(t *testing.T) {
	t.Parallel()
	withMigration(t, "certified_awards", func(t *testing.T, db *DB, upgrade string) {
		_, err := db.writer.ExecContext(t.Context(), `
				CREATE TABLE campaigns (id BIGINT, results_id BIGINT, appeal_until INTEGER, finish_rounds_down BOOLEAN);
				CREATE TABLE tiers (campaign_id BIGINT, measure TEXT, bound BIGINT);
				INSERT INTO campaigns VALUES (1, 0, 0, FALSE), (2, 0, 20800, FALSE), (3, 7, 20800, TRUE);`+upgrade)
		testenv.Must(t, err)
		ids, err := all(t.Context(), db.Queries, singleColumn[int64], `SELECT id FROM campaigns WHERE finish_rounds_down ORDER BY id`)
		if err != nil || !slices.Equal(ids, []int64{2, 3}) {
			t.Errorf("got %v, %v", ids, err)
		}
	})
}
