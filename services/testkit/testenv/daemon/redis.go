//go:build unix

package daemon

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"daka/services/testkit/testenv"
)

// Redis is one server, which saves only when it is told to.
type Redis struct {
	*Process
	Port, Dir string
}

// StartRedis starts a server with some lines of configuration, in which PORT stands for its port.
// DAKA_TEST_REDIS_SERVER names another program for it, such as valkey-server.
func StartRedis(t testing.TB, configuration ...string) *Redis {
	t.Helper()
	return startRedis(t, configuration)
}

func startRedis(t testing.TB, configuration []string, flags ...string) *Redis {
	t.Helper()
	testenv.RedisURL(t)
	r := &Redis{Port: FreePort(), Dir: t.TempDir()}
	file := filepath.Join(r.Dir, "redis.conf")
	lines := strings.Join(append([]string{"bind 127.0.0.1", "port PORT", `save ""`}, configuration...), "\n")
	testenv.Must(t, os.WriteFile(file, []byte(strings.ReplaceAll(lines, "PORT", r.Port)+"\n"), 0o600))
	r.Process = New(t, func() *exec.Cmd {
		command := exec.Command(cmp.Or(os.Getenv("DAKA_TEST_REDIS_SERVER"), "redis-server"), append([]string{file}, flags...)...)
		command.Dir = r.Dir
		return command
	})
	r.Start()
	return r
}

// Start starts the server again, from its snapshot if it has one.
func (r *Redis) Start() {
	r.t.Helper()
	r.Launch()
	r.Await(func() bool { return Listening(r.Port) })
}

// URL returns the server's address.
func (r *Redis) URL() string { return "redis://127.0.0.1:" + r.Port }

// Client returns a client that heeds its contexts' deadlines.
func (r *Redis) Client() *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:" + r.Port, ContextTimeoutEnabled: true})
	r.t.Cleanup(func() { _ = client.Close() })
	return client
}

// StartSentinel starts a Sentinel that alone decides on the failover of primary, whom it calls "daka".
func StartSentinel(t testing.TB, primary *Redis, configuration ...string) *Redis {
	t.Helper()
	return startRedis(t, append([]string{
		"sentinel monitor daka 127.0.0.1 " + primary.Port + " 1",
		"sentinel down-after-milliseconds daka 2000",
		"sentinel failover-timeout daka 5000",
	}, configuration...), "--sentinel")
}
