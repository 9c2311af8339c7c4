package main

import (
	"strings"
	"testing"
	"time"

	"daka/handlers/webtest"
	"daka/services"
	"daka/services/core/access"
	"daka/services/testkit/apptest"
)

func TestExportsSayWhatAPurgeHasDeleted(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.importExample("read")
	schools := i.export("board", "--board", "schools")
	app := (&apptest.App{Config: services.Config{DataDir: i.dir, Now: i.clock.Now, BoardTimeout: time.Minute}, Clock: i.clock}).Another(t)
	campaign := app.Catalog.All()[0]
	app.Finalise(campaign)
	app.Must(app.Results.Purge(app.Ctx, access.Operator(), campaign.ID, "read"))

	records := []string{"roster", "checkins", "claims", "review", "board"}
	for _, table := range records {
		i.refuses(webtest.Text("error.records_purged"), "export", table)
	}
	app.Must(app.Results.FinishPurges(app.Ctx))
	for _, table := range records {
		stdout, stderr, code := i.try("export", table)
		if code != 0 || strings.Count(stdout, "\n") != 1 || !strings.Contains(stderr, "purged") {
			t.Errorf("export %s exited with %d, output %q and errors %q", table, code, stdout, stderr)
		}
	}
	stdout, stderr, _ := i.try("export", "board", "--board", "schools")
	if !strings.HasSuffix(stdout, schools) || strings.Contains(stderr, "purged") {
		t.Errorf("the schools' board is %q with errors %q, want %q", stdout, stderr, schools)
	}
}
