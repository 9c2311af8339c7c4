package main

import (
	"context"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"daka/services/testkit/testenv"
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

// serveOne serves one client, who has sent some text.
func serveOne(t *testing.T, handler http.HandlerFunc, sent string) (client net.Conn, stop func() error) {
	listener := pipeListener{waiting: make(chan net.Conn)}
	listener.closed, listener.close = context.WithCancel(t.Context())
	ctx, signal := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- serve(ctx, listener, handler) }()
	client, server := net.Pipe()
	listener.waiting <- server
	_, err := io.WriteString(client, sent)
	testenv.Must(t, err)
	return client, func() error {
		signal()
		return <-ended
	}
}

func TestAShutdownCancelsARequestThatOutlastsItsGrace(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		cancelledAfter, began := make(chan time.Duration), time.Now()
		client, stop := serveOne(t, func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
			cancelledAfter <- time.Since(began)
		}, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
		defer client.Close()
		synctest.Wait()
		if err, after := stop(), <-cancelledAfter; err == nil || after != shutdownGrace {
			t.Errorf("the request was cancelled after %v, and the server said %v", after, err)
		}
	})
}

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
				reading := func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }
				client, stop := serveOne(t, reading, sent)
				time.Sleep(time.Minute)
				if client.SetDeadline(time.Now()) == nil {
					t.Error("the connection is still open after a minute")
				}
				client.Close()
				testenv.Must(t, stop())
			})
		})
	}
}
