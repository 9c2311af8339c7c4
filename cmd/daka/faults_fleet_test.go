//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"daka/services"
	"daka/services/store"
	"daka/services/testenv"
	"daka/services/testenv/daemon"
)

const clockVariable = "DAKA_TEST_CLOCK_AHEAD"

// TestMain lets the test binary be daka itself, on a clock that runs ahead by a given time.
func TestMain(m *testing.M) {
	if ahead, err := time.ParseDuration(os.Getenv(clockVariable)); err == nil {
		os.Exit(runProcess(func() time.Time { return time.Now().Add(ahead) }))
	}
	os.Exit(m.Run())
}

// inFull is set by make faults. make test runs a short form.
var inFull = os.Getenv("DAKA_TEST_FAULTS") == "full"

func onlyInFull(t *testing.T) {
	if !inFull {
		t.Skip("make faults runs this")
	}
}

// fleet is an installation whose servers are real processes.
type fleet struct {
	*installation
	ahead    time.Duration
	config   services.Config
	nodes    []*node
	app      *services.App
	campaign *store.Campaign
	load     *load
}

type node struct {
	*daemon.Process
	port, url string
}

const fleetDay = "2026-12-10"

// newFleet returns an empty installation, which is in SQLite if database is empty.
func newFleet(t *testing.T, dir, database, redis string) *fleet {
	clock := testenv.NewClock(fleetDay + "T12:00:00+08:00")
	return &fleet{
		installation: &installation{t, clock, dir, []string{"--data", dir, "--db", database, "--redis", redis}},
		ahead:        time.Until(clock.Now()),
		config:       services.Config{DataDir: dir, DatabaseURL: database, RedisURL: redis, Now: clock.Now},
	}
}

// busyFleet returns two nodes under load, on the tests' PostgreSQL.
func busyFleet(t *testing.T, redis string) *fleet {
	return newFleet(t, t.TempDir(), testenv.PostgresURL(t), redis).busy(2)
}

func (f *fleet) busy(nodes int) *fleet {
	students := 600
	if inFull {
		students = 20_000
	}
	f.daka("seed", "--campaign", "read", "--students", fmt.Sprint(students), "--schools", "20", "--days", "3")
	var err error
	f.app, err = services.Open(f.t.Context(), f.config)
	testenv.Must(f.t, err)
	f.t.Cleanup(func() { _ = f.app.Close() })
	f.campaign = f.app.Catalog.All()[0]
	for range nodes {
		f.addNode().start()
	}
	f.load = newLoad(f)
	f.check()
	return f
}

func (f *fleet) addNode(flags ...string) *node {
	port := daemon.FreePort()
	n := &node{port: port, url: "http://127.0.0.1:" + port, Process: daemon.New(f.t, func() *exec.Cmd {
		command := exec.Command(os.Args[0], slices.Concat([]string{"serve", "--addr", "127.0.0.1:" + port}, f.storage, flags)...)
		command.Env = append(os.Environ(), clockVariable+"="+f.ahead.String())
		return command
	})}
	f.t.Cleanup(func() {
		if output := n.Output(); strings.Contains(output, "DATA RACE") || strings.Contains(output, "status=500") {
			f.t.Errorf("a node went wrong:\n%s", output)
		}
	})
	f.nodes = append(f.nodes, n)
	return n
}

func (n *node) start() *node {
	n.Launch()
	n.Await(n.ready)
	return n
}

func (n *node) ready() bool { return newPhone().get(n.url + "/readyz").ok() }

// check finds every confirmed check-in exactly once, in the ledger and on every node's board, and then resumes the load.
func (f *fleet) check() {
	f.t.Helper()
	f.load.stop()
	f.clock.Set(time.Now().Add(f.ahead).Format(time.RFC3339))
	stored := f.storedToday()
	for student := range f.load.confirmed {
		if stored[student] != 1 {
			f.t.Fatalf("the confirmed check-in of %s is stored %d times", student, stored[student])
		}
	}
	for _, n := range f.nodes {
		testenv.Eventually(f.t, "the day's board has everyone", func() bool {
			// A check-in whose node was killed may still be committing.
			return !n.Running() || newPhone().board(n, fleetDay).Total == len(f.storedToday())
		})
	}
	f.awaitBoards()
	f.daka("verify")
	f.load.start()
}

func (f *fleet) storedToday() map[string]int {
	f.t.Helper()
	stored := map[string]int{}
	for _, row := range f.rows("checkins") {
		if student := strings.Join(row[:3], " "); strings.HasPrefix(row[3], fleetDay) {
			if stored[student]++; stored[student] > 1 {
				f.t.Fatalf("%s checked in twice", student)
			}
		}
	}
	return stored
}

// boards returns the generation that SQL gave out last, and the one that readers see.
func (f *fleet) boards() (begun, published int64) {
	state, err := f.app.DB.BoardState(f.t.Context(), f.campaign.ID)
	testenv.Must(f.t, err)
	head, _ := f.app.Boards.Head(f.t.Context(), f.campaign.ID) // zero if there is none
	return state.Generation, head.Generation
}

func (f *fleet) awaitBoards() {
	f.t.Helper()
	testenv.Eventually(f.t, "the boards are current", func() bool {
		statuses, err := f.app.Keeper.Statuses(f.t.Context(), operator)
		return err == nil && statuses[0].Condition == "current" && statuses[0].Waiting == 0
	})
}

// connect returns a connection to the fleet's PostgreSQL.
func (f *fleet) connect() *pgx.Conn {
	conn, err := pgx.Connect(f.t.Context(), f.config.DatabaseURL)
	testenv.Must(f.t, err)
	f.t.Cleanup(func() { _ = conn.Close(context.WithoutCancel(f.t.Context())) })
	return conn
}

func (f *fleet) count(conn *pgx.Conn, query string) (count int) {
	f.t.Helper()
	testenv.Must(f.t, conn.QueryRow(f.t.Context(), query).Scan(&count))
	return count
}
