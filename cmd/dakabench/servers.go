//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// start runs a server until the run stops, and waits for it to listen.
func (r *run) start(ctx context.Context, address string, server *exec.Cmd) error {
	server.Stderr = os.Stderr
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	if err := server.Start(); err != nil {
		return err
	}
	r.closers = append(r.closers, func() error { return errors.Join(server.Process.Signal(syscall.SIGTERM), server.Wait()) })
	return await(ctx, server.Path+" to listen", func() (bool, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		return err == nil && conn.Close() == nil, nil
	})
}

func await(ctx context.Context, what string, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if ok, err := done(); ok || err != nil {
			return err
		}
	}
	return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
}

func freeAddress() string {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

const nginxConfiguration = `
daemon off;
worker_processes auto;
pid nginx.pid;
events {}
http {
	access_log off;
	sendfile on;
	tcp_nopush on;
	open_file_cache max=10;
	keepalive_requests 100000000;
	client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
	server {
		listen %s reuseport;
		root .;
		default_type text/html;
		add_header Content-Encoding gzip;
	}
}
`

// startNginx serves a compressed page as a file, and returns its address.
func (r *run) startNginx(ctx context.Context, page []byte) (string, error) {
	dir, err := os.MkdirTemp("", "dakabench-")
	if err != nil {
		return "", err
	}
	r.closers = append(r.closers, func() error { return os.RemoveAll(dir) })
	address := freeAddress()
	if err := os.Chmod(dir, 0o755); err != nil { // the workers may run as another user
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, "page"), page, 0o644); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfiguration, address), 0o644); err != nil {
		return "", err
	}
	return "http://" + address + "/page", r.start(ctx, address, exec.Command("nginx", "-p", dir, "-c", "nginx.conf", "-e", "stderr"))
}

// figure returns the number after a name at the start of a line, as /proc, Redis and Prometheus write them.
func figure(text, name string) float64 {
	_, rest, _ := strings.Cut(text, "\n"+name)
	line, _, _ := strings.Cut(rest, "\n")
	number, _ := strconv.ParseFloat(strings.Trim(line, " \t\rkB"), 64)
	return number
}
