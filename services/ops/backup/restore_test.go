package backup_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"daka/services"
	"daka/services/core/campaigns"
	"daka/services/testkit/testenv"
)

func (p place) startOnce() {
	app, err := services.Open(p.t.Context(), p.Config)
	testenv.Must(p.t, err)
	_, err = app.Accounts.SetupToken(p.t.Context())
	testenv.Must(p.t, err)
	testenv.Must(p.t, app.Close())
}

func (p place) isUntouched() {
	p.t.Helper()
	if _, err := os.Stat(filepath.Dir(p.DataDir)); !os.IsNotExist(err) {
		p.t.Errorf("a folder was left behind: %v", err)
	}
	if p.DatabaseURL != "" {
		same(p.t, len(p.column(`SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`)), 0)
	}
}

func TestEveryRowSurvivesTheWayToPostgresAndBack(t *testing.T) {
	t.Parallel()
	first := newPlace(t, "sqlite").restored(releasedBackup)
	first.exec(`UPDATE site_settings SET logo = X''; UPDATE entries SET made_at = 9007199254740993`)
	backUp := func(p place) string {
		p.exec(`UPDATE staff SET session_version = 0`) // a restore moves it on
		return p.backup()
	}
	start := backUp(first)
	middle := backUp(newPlace(t, "postgres").restored(start))
	end := backUp(newPlace(t, "sqlite").restored(middle))
	want := contents(t, start)
	delete(want, "board_states")                                       // a restore asks for a rebuild
	same(t, strings.Contains(want["site_settings"][0], `null`), false) // the empty logo isn't a missing one
	for _, path := range []string{middle, end} {
		got := contents(t, path)
		for table, rows := range want {
			if !slices.Equal(got[table], rows) {
				t.Errorf("%s: got %v, want %v", table, got[table], rows)
			}
		}
	}
}

func TestABadFileLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	whole, text := read(t, releasedBackup), unpack(t, releasedBackup)
	flipped := func(at int) []byte {
		data := slices.Clone(whole)
		data[at] ^= 1
		return data
	}
	edited := func(from, to string) []byte { return pack(t, strings.Replace(text, from, to, 1)) }
	files := map[string]struct {
		data  []byte
		cause string
	}{
		"empty":           {nil, "isn't a Daka backup"},
		"other gzip":      {pack(t, "{}\n"), "isn't a Daka backup"},
		"half":            {whole[:len(whole)/2], "damaged"},
		"last byte gone":  {whole[:len(whole)-1], "damaged"},
		"flipped bit":     {flipped(len(whole) / 2), "damaged"},
		"wrong checksum":  {flipped(len(whole) - 6), "damaged"},
		"twice":           {slices.Concat(whole, whole), "damaged"},
		"no end":          {pack(t, text[:strings.LastIndex(text, `{"end"`)]), "damaged"},
		"row gone":        {edited(`["MP_verify_invented.txt","invented"]`+"\n", ""), "damaged"},
		"wrong type":      {edited(`"MP_verify_invented.txt","invented"]`, `"a",1]`), "isn't of type text"},
		"unknown table":   {edited(`"table":"tiers"`, `"table":"other"`), "table tiers is missing"},
		"newer schema":    {edited(`"schema":12`, `"schema":9999`), "run a newer daka"},
		"newer format":    {edited(`"daka_backup":1`, `"daka_backup":99`), "run a newer daka"},
		"secret is short": {edited(fixtureSecret, "short"), "at least 32"},
	}
	onBoth(t, func(t *testing.T, database string) {
		p := newPlace(t, database)
		for name, file := range files {
			t.Run(name, func(t *testing.T) {
				p.t = t
				refused(t, p.restore(saved(t, file.data)), file.cause)
				p.isUntouched()
			})
		}
		t.Run("another secret", func(t *testing.T) {
			p.t, p.Secret = t, strings.Repeat("x", 32)
			refused(t, p.restore(releasedBackup), "DAKA_SECRET differs")
			p.isUntouched()
		})
	})
}

func TestOnlyAnUnusedInstallationIsReplaced(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, database string) {
		p := newPlace(t, database)
		p.startOnce()
		p.exec(`CREATE TABLE another_programs (note REAL); INSERT INTO another_programs VALUES (1)`)
		before, whole := unpack(t, p.backup()), read(t, releasedBackup)
		refused(t, p.restore(saved(t, whole[:len(whole)-1])), "damaged")
		same(t, unpack(t, p.backup()), before)

		before = unpack(t, p.restored(releasedBackup).backup())
		refused(t, p.restore(releasedBackup), "isn't empty")
		same(t, unpack(t, p.backup()), before)
		same(t, len(p.column(`SELECT note FROM another_programs`)), 1)
		info, err := os.Stat(filepath.Join(p.DataDir, "secret.key"))
		testenv.Must(t, err)
		same(t, info.Mode().Perm(), 0o600)
	})
}

func TestAnotherInstallationsSecretIsNotOverwritten(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "sqlite")
	p.startOnce()
	path := filepath.Join(p.DataDir, "secret.key")
	before := string(read(t, path))
	p.DatabaseURL = testenv.PostgresURL(t)
	refused(t, p.restore(releasedBackup), "another installation's secret")
	same(t, string(read(t, path)), before)
}

func TestARunningServerHoldsOffARestore(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, database string) {
		p := newPlace(t, database)
		p.open()
		if database == "sqlite" {
			serving := flock.New(filepath.Join(p.DataDir, services.ServeLockFile))
			testenv.Must(t, serving.Lock())
			defer serving.Close()
		}
		refused(t, p.restore(releasedBackup), "stop every server")
		same(t, len(p.column(`SELECT id FROM campaigns`)), 0)
	})
}

func TestWhatCameAfterTheBackupIsForgotten(t *testing.T) {
	t.Parallel()
	for name, rebuilds := range map[string]int{"Redis is one refresh ahead": 0, "Redis is generations ahead": 3} {
		t.Run(name, func(t *testing.T) {
			original := newPlace(t, "sqlite").restored(releasedBackup)
			original.RedisURL = testenv.RedisURL(t)
			original.exec(`UPDATE installation SET id = lower(hex(randomblob(8)))`) // the tests share a Redis
			app := original.open()
			campaign, err := app.Catalog.BySlug(app.Ctx, "read")
			app.Must(err)
			same(t, scores(app, "read"), "[107]")
			path := original.backup()
			students := app.Enrol(campaign, "虚构三小,3班,20,学生癸\n")
			lost := app.Consenting(students[len(students)-1])
			_, err = app.Checkins.Tap(app.Ctx, campaign, lost)
			app.Must(err)
			app.Must(app.BoardUpdater.Refresh(app.Ctx))
			for range rebuilds {
				app.Must(app.BoardUpdater.Rebuild(app.Ctx, campaign.ID, nil))
			}
			same(t, strings.Count(scores(app, "read"), " "), 1)

			p := newPlace(t, "postgres").restored(path)
			p.RedisURL = original.RedisURL
			app = p.open()
			same(t, scores(app, "read"), "[107]")
			app.Enrol(campaign, "虚构三小,3班,21,学生子\n")
			if other, err := app.Students.Resume(app.Ctx, lost.ID, lost.SessionVersion); err == nil {
				t.Errorf("a lost student's cookie signs in as %s", other.Name)
			}
		})
	}
}

func TestTwoRestoresOfOneBackupGiveOutDifferentIDs(t *testing.T) {
	t.Parallel()
	newID := func() int64 {
		return newPlace(t, "sqlite").restored(releasedBackup).open().Campaign(campaigns.Form{"slug": "later"}).ID
	}
	if first, second := newID(), newID(); first == second || min(first, second) < 1_000_000 {
		t.Errorf("the ids are %d and %d", first, second)
	}
}
