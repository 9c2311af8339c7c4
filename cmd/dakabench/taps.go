//go:build linux

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	maxIdle    = 1024
	tapTimeout = 30 * time.Second
)

type tap struct{ due, confirmed time.Time }

// whileCheckingIn has new students check in at a steady rate until work ends, and returns their taps
// in the order of confirmation. A slow reply doesn't hold the next tap back.
func (r *run) whileCheckingIn(ctx context.Context, perSecond int, work func() error) (taps []tap, err error) {
	var mutex sync.Mutex
	phones := phones{address: strings.TrimPrefix(r.site, "http://"), idle: make(chan phone, maxIdle)}
	defer phones.hangUp()
	group, ctx := errgroup.WithContext(ctx)
	working, done := context.WithCancel(ctx)
	defer done()
	group.Go(func() error {
		defer done()
		return work()
	})
	for due := time.Now(); working.Err() == nil && len(r.fresh) > 0; due = due.Add(time.Second / time.Duration(perSecond)) {
		time.Sleep(time.Until(due))
		cookie := r.fresh[0]
		r.fresh = r.fresh[1:]
		group.Go(func() error {
			err := phones.checkIn(ctx, cookie)
			mutex.Lock()
			defer mutex.Unlock()
			taps = append(taps, tap{due: due, confirmed: time.Now()})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if len(r.fresh) == 0 {
		return nil, errNoStudentsLeft
	}
	r.confirmed += len(taps)
	return taps, nil
}

// phones send check-ins on plain connections. http.Transport's goroutines would take their share of the cores being measured.
type phones struct {
	address string
	idle    chan phone
}

type phone struct {
	net.Conn
	replies *bufio.Reader
}

func (all phones) checkIn(ctx context.Context, cookie string) error {
	var p phone
	select {
	case p = <-all.idle:
	default:
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", all.address)
		if err != nil {
			return err
		}
		p = phone{Conn: conn, replies: bufio.NewReader(conn)}
	}
	if err := p.post(cookie); err != nil {
		return errors.Join(err, p.Close())
	}
	select {
	case all.idle <- p:
		return nil
	default:
		return p.Close()
	}
}

func (p phone) post(cookie string) error {
	const request = "POST " + checkinPath + " HTTP/1.1\r\nHost: %s\r\nContent-Length: 0\r\nCookie: %s\r\n\r\n"
	if err := p.SetDeadline(time.Now().Add(tapTimeout)); err != nil {
		return err
	}
	if _, err := fmt.Fprintf(p, request, p.RemoteAddr(), cookie); err != nil {
		return err
	}
	reply, err := http.ReadResponse(p.replies, nil)
	if err != nil {
		return err
	}
	if reply.StatusCode != http.StatusSeeOther || reply.Header.Get("Location") != mePath {
		err = fmt.Errorf("a check-in got %s, and led to %q", reply.Status, reply.Header.Get("Location"))
	}
	return errors.Join(err, reply.Body.Close())
}

func (all phones) hangUp() {
	for len(all.idle) > 0 {
		_ = (<-all.idle).Close()
	}
}
