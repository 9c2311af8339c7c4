package rewards_test

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"daka/services/testkit/apptest"
)

// rawDatabase is a second connection to an installation's database.
type rawDatabase struct {
	*sql.DB
	app *apptest.App
}

func openRaw(t *testing.T, app *apptest.App) rawDatabase {
	driver, address := "pgx", app.Config.DatabaseURL
	if address == "" {
		driver, address = "sqlite", filepath.Join(app.Config.DataDir, "daka.db")
	}
	db, err := sql.Open(driver, address)
	app.Must(err)
	t.Cleanup(func() { app.Must(db.Close()) })
	return rawDatabase{db, app}
}

func (db rawDatabase) run(statement string, args ...any) {
	_, err := db.ExecContext(db.app.Ctx, statement, args...)
	db.app.Must(err)
}

// failing runs work while a step, such as "INSERT ON claims", fails.
// PostgreSQL fails it by dropping the connection, which is all that a database sees of a crash.
func (db rawDatabase) failing(step string, work func()) {
	if db.app.Config.DatabaseURL == "" {
		db.run(`CREATE TRIGGER fault AFTER ` + step + ` BEGIN SELECT RAISE(FAIL, 'injected'); END`)
		defer db.run(`DROP TRIGGER fault`)
	} else {
		db.run(`CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql
			AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RAISE ''injected''; END'`)
		db.run(`CREATE TRIGGER fault AFTER ` + step + ` FOR EACH ROW EXECUTE FUNCTION fault()`)
		defer db.run(`DROP FUNCTION fault CASCADE`)
	}
	work()
}

func (db rawDatabase) payloads() (payloads []string) {
	rows, err := db.QueryContext(db.app.Ctx, `SELECT payload FROM webhook_deliveries ORDER BY id`)
	db.app.Must(err)
	defer rows.Close()
	for rows.Next() {
		var payload string
		db.app.Must(rows.Scan(&payload))
		payloads = append(payloads, payload)
	}
	db.app.Must(rows.Err())
	return payloads
}

func TestAFailureAtAnyStepLosesNothing(t *testing.T) {
	t.Parallel()
	apptest.OnBoth(t, func(t *testing.T, app *apptest.App) {
		s, db := newShop(app, 1), openRaw(t, app)
		id, student := s.offer(nil), s.students[0]
		// No job runs, so nothing is sent.
		db.run(`INSERT INTO webhook_endpoints (campaign_id, url, events, salt, next_day)
			VALUES ($1, 'http://127.0.0.1/', 'claim.created claim.cancelled claim.handed_over', '', 0)`, s.campaign.ID)
		latest := func() int64 { return s.account(student).Claims[0].ID }
		claim := func() error { return s.try(student, id, "") }
		const stock, event, audit = "UPDATE ON rewards", "INSERT ON webhook_deliveries", "INSERT ON audit_log"

		held := 0
		for done, act := range []struct {
			do    func() error
			steps []string
			event string
			holds int
		}{
			{claim, []string{stock, "INSERT ON claims", event}, "claim.created", 1},
			{func() error { return s.cancel(latest()) }, []string{"UPDATE ON claims", stock, event, audit}, "claim.cancelled", 0},
			{claim, nil, "claim.created", 1},
			{func() error { return s.handOver(latest()) }, []string{"UPDATE ON claims", event, audit}, "claim.handed_over", 1},
		} {
			app.Case(t, act.event, func(t *testing.T) {
				before := s.account(student).Claims
				for _, statement := range act.steps {
					db.failing(statement, func() {
						if act.do() == nil {
							t.Fatalf("succeeded without %s", statement)
						}
					})
					s.wantLeft(id, 2-held)
					if !slices.Equal(s.account(student).Claims, before) || len(db.payloads()) != done {
						t.Fatalf("left something behind when %s failed", statement)
					}
				}
				s.Must(act.do())
				held = act.holds
				s.wantLeft(id, 2-held)
				s.wantBalance(student, earned-30*int64(held))
				if payload := db.payloads()[done]; !strings.Contains(payload, act.event) || strings.Contains(payload, student.Name) {
					t.Errorf("was announced as %s", payload)
				}
			})
		}
	})
}
