//go:build unix

package daemon

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"daka/services/testkit/testenv"
)

const nobody = 65534

// Postgres is one server, which writes durably.
type Postgres struct {
	*Process
	URL string
}

// StartPostgres starts a server in an empty folder that everyone may reach.
func StartPostgres(t testing.TB, dir string) *Postgres {
	t.Helper()
	programs, port, data := testenv.Need(t, "DAKA_TEST_POSTGRES_BIN"), FreePort(), filepath.Join(dir, "postgres")
	var user *syscall.Credential
	if os.Getuid() == 0 { // PostgreSQL refuses to run as root
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		testenv.Must(t, os.Chown(dir, nobody, nobody))
	}
	command := func(program string, args ...string) *exec.Cmd {
		command := exec.Command(filepath.Join(programs, program), append([]string{"-D", data}, args...)...)
		command.Dir, command.SysProcAttr = dir, &syscall.SysProcAttr{Credential: user}
		return command
	}
	if output, err := command("initdb", "-U", "daka", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v: %s", err, output)
	}
	p := &Postgres{
		Process: New(t, func() *exec.Cmd { return command("postgres", "-h", "127.0.0.1", "-p", port, "-k", "") }),
		URL:     "postgres://daka@127.0.0.1:" + port + "/postgres?sslmode=disable",
	}
	t.Cleanup(p.Crash)
	p.Start()
	return p
}

// Start starts the server again, and waits out its recovery.
func (p *Postgres) Start() {
	p.t.Helper()
	p.Launch()
	p.Await(func() bool {
		conn, err := pgx.Connect(context.Background(), p.URL)
		return err == nil && conn.Close(context.Background()) == nil
	})
}

// Crash ends all of the server's processes at once, without a checkpoint.
func (p *Postgres) Crash() {
	p.Signal(syscall.SIGQUIT)
	p.Wait()
}
