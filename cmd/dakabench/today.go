//go:build linux

package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"daka/services/core/access"
	"daka/views"
)

// staffToday times the office's Today once nine in ten students have checked in: on a server that has just started, and then again.
func (o options) staffToday(ctx context.Context, results *report) error {
	return o.inLab(ctx, results, func(l *lab) error {
		for ids := range slices.Chunk(l.ids[:len(l.ids)*9/10], peakRate) {
			if err := l.checkIn(ctx, ids); err != nil {
				return err
			}
		}
		cookie, err := l.signInOffice(ctx)
		if err != nil {
			return err
		}
		for range o.Runs {
			if err := l.serve(ctx); err != nil {
				return err
			}
			if err := l.app.BoardUpdater.Repair(ctx); err != nil { // boards in memory are lost by a restart
				return err
			}
			for _, name := range []string{"The office's Today, first after a restart", "The office's Today, later"} {
				if err := l.openToday(ctx, name, cookie); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (l *lab) signInOffice(ctx context.Context) (cookie string, err error) {
	token, err := l.app.Accounts.RecoveryToken(ctx, access.Operator(), "office@example.com")
	if err != nil {
		return "", err
	}
	form := url.Values{"password": {rand.Text()}, views.TokenField: {rand.Text()}}
	reply, err := send(ctx, http.MethodPost, l.site+"/admin/link/"+token, "", form.Encode(), http.StatusSeeOther)
	for _, set := range reply.Values("Set-Cookie") {
		pair, _, _ := strings.Cut(set, ";")
		cookie += pair + "; "
	}
	return cookie, err
}

func (l *lab) openToday(ctx context.Context, name, cookie string) error {
	spent, err := l.cpu(ctx, func() error {
		started := time.Now()
		reply, err := get(ctx, l.site+"/admin/campaigns/"+slug, cookie)
		if err != nil {
			return err
		}
		l.results.add(name, "ms", float64(time.Since(started).Milliseconds()))
		if !bytes.Contains(reply.body, []byte(`id="per-day"`)) || bytes.Contains(reply.body, []byte(`id="delayed"`)) {
			return errors.New("the page lacks its chart")
		}
		return nil
	})
	l.results.add(name+": CPU, without PostgreSQL's", "ms", spent)
	return err
}
