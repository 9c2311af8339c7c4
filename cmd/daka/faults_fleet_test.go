//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"daka/services"
	"daka/services/boards/rankings"
	"daka/services/domain/model"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

// sized chooses between the short form of make test and the full one of make faults.
func sized[T any](short, full T) T {
	if os.Getenv("DAKA_TEST_FAULTS") == "full" {
		return full
	}
	return short
}

// fleet is an installation whose servers are real processes.
type fleet struct {
	*installation
	ahead    time.Duration
	config   services.Config
	program  string
	secret   string // empty for that in the folder
	nodes    []*node
	app      *services.App
	campaign *model.Campaign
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
	program, err := os.Executable()
	testenv.Must(t, err)
	return &fleet{
		program:      program,
		installation: &installation{t, clock, dir, []string{"--data", dir, "--db", database, "--redis", redis}},
		ahead:        time.Until(clock.Now()),
		config:       services.Config{DataDir: dir, DatabaseURL: database, RedisURL: redis, Now: clock.Now},
	}
}

// busyFleet returns two nodes under load, on the tests' PostgreSQL.
func busyFleet(t *testing.T, redis string) *fleet {
	return newFleet(t, t.TempDir(), testenv.PostgresURL(t), redis).busy(2)
}

func (f *fleet) busy(nodes int, flags ...string) *fleet {
	f.run("seed", "--campaign", "read", "--students", sized("200", "20000"), "--schools", "20", "--days", sized("2", "3"))
	var err error
	f.app, err = services.Open(f.t.Context(), f.config)
	testenv.Must(f.t, err)
	f.t.Cleanup(func() { _ = f.app.Close() })
	f.campaign = f.app.Catalog.All()[0]
	for range nodes {
		f.addNode(flags...).Launch()
	}
	for _, n := range f.nodes {
		n.Await(n.ready)
	}
	f.awaitBoards()
	f.load = newLoad(f)
	f.load.start()
	return f
}

func (f *fleet) command(args []string) *exec.Cmd {
	command := exec.Command(f.program, args...)
	command.Env = append(os.Environ(), clockVariable+"="+f.ahead.String(), "DAKA_SECRET="+f.secret)
	return command
}

// run runs a command as a process too.
func (f *fleet) run(args ...string) {
	f.t.Helper()
	if output, err := f.command(slices.Concat(args, f.storage)).CombinedOutput(); err != nil {
		f.t.Fatalf("daka %v: %v: %s", args, err, output)
	}
}

func (f *fleet) addNode(flags ...string) *node {
	port := daemon.FreePort()
	n := &node{port: port, url: "http://127.0.0.1:" + port, Process: daemon.New(f.t, func() *exec.Cmd {
		return f.command(slices.Concat([]string{"serve", "--addr", "127.0.0.1:" + port}, f.storage, flags))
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

func (f *fleet) refusesNode(cause string, flags ...string) {
	f.t.Helper()
	n := f.addNode(flags...)
	n.Launch()
	testenv.Eventually(f.t, "the node exits or serves", func() bool { return !n.Running() || n.ready() })
	if n.Running() || n.Wait() == 0 || !strings.Contains(n.Output(), cause) {
		f.t.Errorf("the node printed %q, want a refusal that says %q", n.Output(), cause)
	}
}

func (f *fleet) awaitLogs(text string) {
	f.t.Helper()
	for _, n := range f.nodes {
		testenv.Eventually(f.t, "the log says "+text, func() bool { return strings.Contains(n.Output(), text) })
	}
}

func (n *node) ready() bool { return newPhone().get(n.url + "/readyz").ok() }

// check finds every confirmed check-in exactly once, in the ledger and on every node's board, and then resumes the load.
func (f *fleet) check() {
	f.t.Helper()
	f.awaitEveryoneOnTheBoards()
	f.awaitBoards()
	f.run("verify")
	f.load.start()
}

func (f *fleet) awaitEveryoneOnTheBoards() {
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
		await(f.t, "the day's board has everyone", func() bool {
			if !n.Running() {
				return true
			}
			total := newPhone().board(n, fleetDay).Total
			if total > len(stored) {
				stored = f.storedToday() // a check-in whose node was killed may have committed since
			}
			return total == len(stored)
		})
	}
}

// await is Eventually with rests, since every look costs the nodes work too.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	testenv.Eventually(t, what, func() bool {
		if done() {
			return true
		}
		time.Sleep(150 * time.Millisecond)
		return false
	})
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
	await(f.t, "the boards are current", func() bool {
		status := f.status()
		return status.Condition == "current" && status.Waiting == 0
	})
}

// status is zero if the database doesn't answer.
func (f *fleet) status() rankings.Status {
	statuses, err := f.app.BoardUpdater.Statuses(f.t.Context(), operator)
	if err != nil {
		return rankings.Status{}
	}
	return statuses[0]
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
