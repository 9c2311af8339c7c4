// Package testenv gives tests real databases, a real Redis and a clock that they move by hand.
package testenv

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	_ "time/tzdata" // the campaign's zone mustn't depend on the machine's files

	_ "github.com/jackc/pgx/v5/stdlib" // registers "pgx"
)

// Need returns a variable that `make test` sets. Without it, a plain `go test` skips.
func Need(t testing.TB, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	switch {
	case value != "":
	case os.Getenv("DAKA_TEST_STRICT") != "":
		t.Fatalf("%s is not set", variable)
	default:
		t.Skipf("%s is not set; make test starts every service", variable)
	}
	return value
}

// RedisURL returns the address of the tests' shared Redis. Installations don't share keys.
func RedisURL(t testing.TB) string { return Need(t, "DAKA_TEST_REDIS") }

// RedisClusterURL returns the address of the tests' shared cluster of three nodes.
func RedisClusterURL(t testing.TB) string { return Need(t, "DAKA_TEST_REDIS_CLUSTER") }

// PostgresURL returns the address of a new, empty schema.
func PostgresURL(t testing.TB) string {
	t.Helper()
	server := Need(t, "DAKA_TEST_POSTGRES")
	db, err := sql.Open("pgx", server)
	Must(t, err)
	defer db.Close()
	schema := "test_" + strings.ToLower(rand.Text())
	_, err = db.ExecContext(t.Context(), "CREATE SCHEMA "+schema)
	Must(t, err)
	address, err := url.Parse(server)
	Must(t, err)
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// Failer is a test, or one case of a property test.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must stops the test on an error.
func Must(t Failer, err error) {
	if t.Helper(); err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// Clock stands still until it is moved.
type Clock struct {
	nanoseconds atomic.Int64
}

// NewClock returns a clock at an RFC 3339 time.
func NewClock(at string) *Clock {
	clock := new(Clock)
	clock.Set(at)
	return clock
}

// Now returns the clock's time.
func (c *Clock) Now() time.Time { return time.Unix(0, c.nanoseconds.Load()) }

// Set moves the clock to an RFC 3339 time.
func (c *Clock) Set(at string) {
	instant, err := time.Parse(time.RFC3339, at)
	if err != nil {
		panic(err)
	}
	c.nanoseconds.Store(instant.UnixNano())
}

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) { c.nanoseconds.Add(int64(by)) }

// Eventually waits for something that another goroutine or process does. Its limit only ends a
// hang; it says nothing of speed.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
