//go:build unix

package daemon

import (
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"daka/services/testkit/testenv"
)

// Relay stands between a server and one of its clients, as a network does, and can fail as one does.
type Relay struct {
	URL string // the server's, but leading here

	mutex sync.Mutex
	state relayState
	links []*link
}

type relayState int

const (
	passing relayState = iota
	refusing
	hanging
)

type link struct {
	client, server net.Conn
	silent         atomic.Bool
}

// StartRelay starts a relay to the loopback server that a URL names.
func StartRelay(t testing.TB, serverURL string) *Relay {
	t.Helper()
	address, err := url.Parse(serverURL)
	testenv.Must(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	server := address.Host
	address.Host = listener.Addr().String()
	r := &Relay{URL: address.String()}
	t.Cleanup(func() {
		_ = listener.Close()
		r.Stop()
	})
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if onward, err := new(net.Dialer).DialContext(t.Context(), "tcp", server); err == nil {
				r.add(&link{client: client, server: onward})
			} else {
				_ = client.Close()
			}
		}
	}()
	return r
}

func (r *Relay) add(l *link) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.links = append(r.links, l)
	l.follow(r.state)
	go l.pass(l.client, l.server)
	go l.pass(l.server, l.client)
}

func (l *link) follow(state relayState) {
	switch state {
	case refusing:
		l.close()
	case hanging:
		l.silent.Store(true)
	}
}

func (l *link) close() { _, _ = l.client.Close(), l.server.Close() }

// pass drops what a silent link carries, even the news that one end has closed.
func (l *link) pass(from, to net.Conn) {
	buffer := make([]byte, 32<<10)
	for {
		count, err := from.Read(buffer)
		if l.silent.Load() {
			return
		}
		if _, lost := to.Write(buffer[:count]); err != nil || lost != nil {
			l.close()
			return
		}
	}
}

func (r *Relay) set(old, coming relayState) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.state = coming
	for _, l := range r.links {
		l.follow(old)
	}
}

// Stop closes every connection, and each new one at once.
func (r *Relay) Stop() { r.set(refusing, refusing) }

// Pause makes every connection fall silent for good, and each new one too.
func (r *Relay) Pause() { r.set(hanging, hanging) }

// FailOver makes every connection fall silent for good, while new ones work.
func (r *Relay) FailOver() { r.set(hanging, passing) }

// Resume lets new connections work again.
func (r *Relay) Resume() { r.set(passing, passing) }
