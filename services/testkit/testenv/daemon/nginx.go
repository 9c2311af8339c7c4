//go:build unix

package daemon

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"daka/services/testkit/testenv"
)

// StartNginx starts nginx in a folder, with the inside of its http block, and waits until a port listens.
func StartNginx(t testing.TB, dir, port, configuration string) {
	t.Helper()
	program, err := exec.LookPath("nginx")
	if err != nil {
		program = "/usr/sbin/nginx" // not on the path of users other than root
	}
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		configuration += fmt.Sprintf("%s_temp_path %[1]s;\n", kind)
	}
	// As one process, it ends whole when it is killed.
	configuration = "daemon off; master_process off; pid nginx.pid; events {}\nhttp {\naccess_log off;\n" + configuration + "}\n"
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(configuration), 0o600))
	nginx := New(t, func() *exec.Cmd { return exec.Command(program, "-p", dir, "-c", "nginx.conf", "-e", "stderr") })
	nginx.Launch()
	nginx.Await(func() bool { return Listening(port) })
}
