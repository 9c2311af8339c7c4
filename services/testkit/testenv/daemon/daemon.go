//go:build unix

// Package daemon runs real servers on loopback for tests that stop, pause and kill them.
// Each ends with its test.
package daemon

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"

	"daka/services/testkit/testenv"
)

// Process is a program that can be started again and again.
type Process struct {
	t       testing.TB
	command func() *exec.Cmd
	log     string
	running *exec.Cmd
	exited  chan struct{}
}

// New returns a process that isn't running yet.
func New(t testing.TB, command func() *exec.Cmd) *Process {
	p := &Process{t: t, command: command, log: filepath.Join(t.TempDir(), "output")}
	t.Cleanup(func() {
		if p.Kill(); t.Failed() {
			const mostShown = 3000
			output := p.Output()
			t.Logf("the end of the output of %s:\n%s", filepath.Base(command().Path), output[max(0, len(output)-mostShown):])
		}
	})
	return p
}

// Launch starts the program without waiting for it.
func (p *Process) Launch() {
	p.t.Helper()
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	testenv.Must(p.t, err)
	defer log.Close()
	running, exited := p.command(), make(chan struct{})
	running.Stdout, running.Stderr = log, log
	testenv.Must(p.t, running.Start())
	p.running, p.exited = running, exited
	go func() {
		_ = running.Wait() // Wait reports the exit code
		close(exited)
	}()
}

// Await waits until the program is ready, and stops the test if it exits first.
func (p *Process) Await(ready func() bool) {
	p.t.Helper()
	testenv.Eventually(p.t, p.running.Path+" is ready", func() bool {
		if !p.Running() {
			p.t.Fatalf("%s exited", p.running.Path)
		}
		return ready()
	})
}

// Running reports whether the program was started and hasn't exited.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.running != nil
	}
}

// Signal sends a signal, unless the program has exited.
func (p *Process) Signal(signal syscall.Signal) {
	if p.Running() {
		_ = p.running.Process.Signal(signal) // it may exit at this very moment
	}
}

// Wait returns the exit code.
func (p *Process) Wait() int {
	p.t.Helper()
	testenv.Eventually(p.t, p.running.Path+" exits", func() bool { return !p.Running() })
	return p.running.ProcessState.ExitCode()
}

// Kill is kill -9.
func (p *Process) Kill() {
	if p.Running() {
		p.Signal(syscall.SIGKILL)
		<-p.exited
	}
}

// Pause makes the program hang. It waits for that, since a busy machine lets the program run on after the signal.
func (p *Process) Pause() {
	p.t.Helper()
	p.Signal(syscall.SIGSTOP)
	testenv.Eventually(p.t, "the program stops", func() bool {
		stat, err := os.ReadFile("/proc/" + strconv.Itoa(p.running.Process.Pid) + "/stat")
		return err != nil || bytes.Contains(stat, []byte(") T ")) // only Linux has the file
	})
}

// Resume undoes Pause.
func (p *Process) Resume() { p.Signal(syscall.SIGCONT) }

// Output returns all that the program has printed.
func (p *Process) Output() string {
	output, _ := os.ReadFile(p.log) // there is none before the first start
	return string(output)
}

// issued holds the ports of servers that may be yet to start, or down for a while.
var issued sync.Map

// FreePort returns a port below those that the system gives to clients, so that it stays free while its server is down.
func FreePort() string {
	for {
		port := strconv.Itoa(10_000 + rand.IntN(10_000))
		if _, taken := issued.LoadOrStore(port, true); taken {
			continue
		}
		if listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:"+port); err == nil {
			_ = listener.Close()
			return port
		}
	}
}

// Listening reports whether a loopback port takes connections.
func Listening(port string) bool {
	conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", "127.0.0.1:"+port)
	return err == nil && conn.Close() == nil
}
