package backup_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"daka/services"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/scoring"
	"daka/services/testkit/testenv"
)

func TestAReleasedDatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, database string) {
		p := newPlace(t, database)
		p.Secret = fixtureSecret
		p.exec(string(read(t, "testdata/schema-12."+database+".sql")))
		before := p.backup()
		app := p.open()
		for table, rows := range contents(t, before) { // another backup would finish the fixture's import
			if after := p.column(`SELECT 1 FROM ` + table); len(rows) == 0 || len(after) != len(rows) {
				t.Errorf("%s had %d rows, and has %d after the upgrade", table, len(rows), len(after))
			}
		}
		holdsTheFixture(t, app)
	})
}

func TestAReleasedBackupRestoresWhole(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, database string) {
		holdsTheFixture(t, newPlace(t, database).restored(releasedBackup).open())
	})
}

func TestABackupOfTheFirstSchemaIsMigratedAfterLoading(t *testing.T) {
	t.Parallel()
	old := newPlace(t, "sqlite")
	old.Secret = fixtureSecret
	old.exec(string(read(t, "testdata/schema-01.sqlite.sql")))
	path := old.backup()
	same(t, slices.Max(old.column(`SELECT version_id FROM goose_db_version`)), "1") // a backup doesn't migrate
	onBoth(t, func(t *testing.T, database string) {
		p := newPlace(t, database)
		p.startOnce()
		same(t, scores(p.restored(path).open(), "read"), "[107]")
		same(t, len(p.column(`SELECT id FROM students WHERE signed_in_at > 0 AND signed_in_at = consented_at`)), 2)
	})
}

func TestANewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, database string) {
		p := newPlace(t, database)
		p.startOnce()
		p.exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
		_, err := services.Open(t.Context(), p.Config)
		refused(t, err, "schema 9999")
		_, err = services.Backup(t.Context(), p.Config, saved(t, nil))
		refused(t, err, "schema 9999")
		refused(t, p.restore(releasedBackup), "schema 9999")
	})
}

// A migration that fails this needs a change to store.Queries.Tables.
func TestABackupHasEveryTableAfterThoseItRefersTo(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "sqlite")
	tables, err := p.open().DB.Tables(t.Context())
	testenv.Must(t, err)
	var earlier []string
	for _, table := range tables {
		for _, parent := range p.column(`SELECT "table" FROM pragma_foreign_key_list('` + table.Name + `')`) {
			if !slices.Contains(earlier, parent) {
				t.Errorf("%s would be restored before %s", table.Name, parent)
			}
		}
		earlier = append(earlier, table.Name)
	}
	want := p.column(`SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT IN ('sqlite_sequence', 'goose_db_version', 'seals', 'sealings', 'held_classes',
			'indexed_questions', 'indexed_tasks') ORDER BY name`)
	if got := slices.Sorted(maps.Keys(contents(t, p.backup()))); !slices.Equal(got, want) {
		t.Errorf("a backup has the tables %v, want %v", got, want)
	}
}

func TestTheUpgradeKeepsEveryCodeSignInLabelAndGrant(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, database string) {
		p := newPlace(t, database)
		p.Secret = fixtureSecret
		p.exec(string(read(t, "testdata/schema-12."+database+".sql")))
		p.exec(`UPDATE students SET class = '三年级2班', session_version = 4 WHERE id = 1;
			UPDATE students SET class = '三(2)班' WHERE id = 2;
			UPDATE students SET class = '' WHERE id = 3;
			INSERT INTO grants SELECT min(id), 1, '没有学生的班' FROM staff`)
		students := p.column(`SELECT id || class || number || name || session_version FROM students ORDER BY id`)
		codes := p.column(`SELECT sealed_code FROM students ORDER BY id`)
		grants := p.column(`SELECT staff_id || ' ' || school_id || class FROM grants`)
		app := p.open()
		for i, code := range codes {
			s, err := app.DB.StudentByCode(app.Ctx, []byte(code))
			app.Must(err)
			same(t, fmt.Sprintf("%d%s%s%s%d", s.ID, s.Class, s.Number, s.Name, s.SessionVersion), students[i])
		}
		after := p.column(`SELECT staff_id || ' ' || grants.school_id || coalesce(label, '') FROM grants LEFT JOIN classes ON id = class_id`)
		same(t, fmt.Sprint(slices.Sorted(slices.Values(after))), fmt.Sprint(slices.Sorted(slices.Values(grants))))
		same(t, fmt.Sprint(p.column(`SELECT count(*) FROM classes WHERE grade = 3 AND number = 2`)), "[2]") // nothing is merged
	})
}

func TestReleasedResultsGainTheNewBoardsAndKeepTheirRanks(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, database string) {
		p := newPlace(t, database)
		p.Secret = fixtureSecret
		p.exec(string(read(t, "testdata/schema-12."+database+".sql")))
		p.exec(`DELETE FROM entries WHERE student_id = 1; DELETE FROM students WHERE id = 1;
			INSERT INTO audit_log (at, actor, action, campaign_id, student_id, detail)
			SELECT 1796875200000, 'a', 'campaign_update', id, 0, 'base_credits: 7 → 10; title: a → b' FROM campaigns WHERE slug = 'read'`)
		app := p.open()
		app.Case(t, "a running campaign keeps its earlier credits", func(t *testing.T) {
			running, err := app.Catalog.BySlug(app.Ctx, "read")
			app.Must(err)
			today := running.Today(time.UnixMilli(1796875200000))
			same(t, fmt.Sprintln(running.Audiences, running.TieSalt != 0), "{public school public public public public} true\n")
			same(t, fmt.Sprint(running.CreditsOn(today-1), running.CreditsOn(today)), "7 10")
		})
		app.Case(t, "final results keep their ranks", func(t *testing.T) {
			ended, err := app.Catalog.BySlug(app.Ctx, "ended")
			app.Must(err)
			view, err := app.Rankings.View(app.Ctx, ended)
			app.Must(err)
			before, err := view.Board(app.Ctx, rankings.Query{Kind: rankings.Schools, Period: scoring.Period{Span: scoring.Overall}})
			app.Must(err)
			same(t, scores(app, "ended"), "[40 20 20 10]") // which runs the jobs
			same(t, fmt.Sprint(app.Board(ended, rankings.Schools, "overall").Rows), fmt.Sprint(before.Rows))
			same(t, app.Board(ended, rankings.Participation, "overall").Total, before.Total)
			report, err := app.BoardUpdater.VerifyResults(app.Ctx, ended.ID)
			app.Must(err)
			same(t, fmt.Sprint(report.Differences), "[]")
			figures, err := app.Statistics.Report(app.Ctx, access.Operator(), app.Latest(ended), nil)
			app.Must(err)
			same(t, figures.Participants, 3)
		})
	})
}
