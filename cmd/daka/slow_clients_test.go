package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"daka/services/testenv"
)

// pipeListener serves connections in memory, whose deadlines follow synctest's clock.
type pipeListener struct {
	waiting chan net.Conn
	closed  context.Context
	close   context.CancelFunc
}

func (l pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.waiting:
		return conn, nil
	case <-l.closed.Done():
		return nil, net.ErrClosed
	}
}

func (l pipeListener) Close() error {
	l.close()
	return nil
}

func (pipeListener) Addr() net.Addr { return new(net.TCPAddr) }

func TestSlowClientsAreCutOff(t *testing.T) {
	t.Parallel()
	const head = "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: "
	for name, sent := range map[string]string{
		"silent":          "",
		"in the header":   head,
		"in the body":     head + "9\r\n\r\na",
		"without reading": head + "0\r\n\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				listener := pipeListener{waiting: make(chan net.Conn)}
				listener.closed, listener.close = context.WithCancel(t.Context())
				ctx, stop := context.WithCancel(t.Context())
				ended := make(chan error)
				reading := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) })
				go func() { ended <- serve(ctx, listener, reading) }()
				client, server := net.Pipe()
				listener.waiting <- server
				_, err := io.WriteString(client, sent)
				testenv.Must(t, err)
				time.Sleep(time.Minute)
				if client.SetDeadline(time.Now()) == nil {
					t.Error("the connection is still open after a minute")
				}
				client.Close()
				stop()
				testenv.Must(t, <-ended)
			})
		})
	}
}
