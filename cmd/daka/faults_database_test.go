//go:build unix

package main

import (
	"net/url"
	"strings"
	"syscall"
	"testing"
	"time"

	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

func TestFaultTheDatabaseGoesDown(t *testing.T) {
	t.Parallel()
	database := daemon.StartPostgres(t, daemon.Folder(t))
	f := newFleet(t, t.TempDir(), database.URL, daemon.StartRedis(t).URL()).busy(2)
	f.outlast(func() func() {
		database.Crash()
		testenv.Eventually(t, "the node says that it isn't ready", func() bool { return !f.nodes[0].ready() })
		return database.Start
	})
	f.awaitLogs("the database answers again")
	f.refusesNode("each has the same --redis", "--redis", "")
}

func TestFaultTheDatabaseFailsOverAndOldConnectionsFallSilent(t *testing.T) {
	t.Parallel()
	f := newFleet(t, t.TempDir(), testenv.PostgresURL(t), daemon.StartRedis(t).URL())
	relay := daemon.StartRelay(t, f.config.DatabaseURL)
	f.busy(2, "--db", relay.URL)
	f.load.confirm(60)
	relay.FailOver()
	began := time.Now()
	f.awaitLogs("the database doesn't answer")
	f.load.confirm(40)
	t.Logf("check-ins were back after %v", time.Since(began))
	f.awaitEveryoneOnTheBoards()
	t.Logf("the boards were current after %v", time.Since(began))
	f.check()

	f.load.confirm(20)
	relay.Pause()
	began = time.Now()
	for _, n := range f.nodes {
		n.Signal(syscall.SIGTERM)
	}
	for _, n := range f.nodes {
		t.Logf("with the database silent, a node exited with %d, %v after SIGTERM", n.Wait(), time.Since(began))
	}
}

func TestFaultANodeCutOffFromTheDatabaseDropsAWithdrawnName(t *testing.T) {
	t.Parallel()
	f := newFleet(t, t.TempDir(), testenv.PostgresURL(t), testenv.RedisURL(t))
	relay := daemon.StartRelay(t, f.config.DatabaseURL)
	f.run("seed", "--campaign", "read", "--students", "1", "--schools", "1", "--days", "0")
	connected, cutOff := f.addNode().start(), f.addNode("--db", relay.URL).start()
	guardian, named := newPhone(), `*`
	guardian.signIn(connected, f.rows("roster")[0][4])
	guardian.post(connected.url+"/c/read/me/public-name", url.Values{"public_name": {"1"}})
	guardian.post(connected.url+"/c/read/checkin", nil)
	board := func() string { return newPhone().get(cutOff.url + "/api/v1/campaigns/read/boards/students/day").body }
	testenv.Eventually(t, "the name shows", func() bool { return strings.Contains(board(), named) })

	relay.Pause()
	guardian.post(connected.url+"/c/read/me/public-name", url.Values{"public_name": {"0"}})
	began := time.Now()
	testenv.Eventually(t, "the row is unnamed", func() bool { return strings.Contains(board(), "A student") })
	t.Logf("the name was gone after %v", time.Since(began))
	testenv.Eventually(t, "a job fails", func() bool { return strings.Contains(cutOff.Output(), "job failed") })
	if got := board(); strings.Contains(got, named) || !strings.Contains(got, "A student") {
		t.Errorf("later the board is %s", got)
	}
}

func TestFaultTheDiskIsFull(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		disk := daemon.MountDisk(t)
		newFleet(t, disk.Dir, "", daemon.StartRedis(t).URL()).busy(1).outlast(disk.Fill)
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		disk := daemon.MountDisk(t)
		database := daemon.StartPostgres(t, disk.Dir)
		newFleet(t, t.TempDir(), database.URL, daemon.StartRedis(t).URL()).busy(2).outlast(disk.Fill)
	})
}

// outlast sees students told to try again, and the boards still served, while the database fails.
func (f *fleet) outlast(fail func() (mend func())) {
	f.t.Helper()
	var addresses []string
	for _, n := range f.nodes {
		for _, path := range []string{
			"/c/read", "/c/read/boards/students/overall", "/embed/read/schools/day", "/api/v1/campaigns/read/boards/students/week",
		} {
			addresses = append(addresses, n.url+path)
			testenv.Eventually(f.t, path+" is served", func() bool { return newPhone().get(n.url + path).ok() })
		}
	}
	f.load.confirm(60)
	mend := fail()
	f.load.awaitRefusals()
	for _, address := range addresses {
		if reply := newPhone().get(address); !reply.ok() {
			f.t.Errorf("%s: status %d", address, reply.status)
		}
	}
	mend()
	f.load.confirm(40)
	f.check()
}
