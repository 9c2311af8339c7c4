//go:build unix

package rankings_test

import (
	"testing"

	"daka/services/storage/store"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

func TestTheLookForADueRebuildGivesUpOnASilentDatabase(t *testing.T) {
	t.Parallel()
	app := apptest.Open(t, apptest.Stores{Postgres: true})
	app.Campaign(nil)
	relay := daemon.StartRelay(t, app.Config.DatabaseURL)
	app.Config.DatabaseURL = relay.URL
	cutOff, ended := app.Another(t), make(chan error, 1)
	relay.Pause()
	go func() { ended <- cutOff.BoardUpdater.Repair(t.Context()) }()
	testenv.Eventually(t, "the look ends", func() bool { return len(ended) > 0 })
	if err := <-ended; !store.IsOutage(err) {
		t.Errorf("got %v, want an outage", err)
	}
}
