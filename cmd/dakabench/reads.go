//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

const (
	boardPath   = "/c/" + slug + "/boards/students/overall"
	embedPath   = "/embed/" + slug + "/students/overall?rows=200"
	mePath      = "/c/" + slug + "/me"
	rankPath    = "/api/v1/campaigns/" + slug + "/me/rank"
	checkinPath = "/c/" + slug + "/checkin"
	sampled     = 100 // students whose replies are read
	boardRows   = 200
	eveningRate = 500 // check-ins a second
)

// count returns the server's own count of the requests to a route that it answered with a status.
func (r *run) count(ctx context.Context, method, route string, status int) (float64, error) {
	reply, err := get(ctx, r.metrics, "")
	if err != nil {
		return 0, err
	}
	series := fmt.Sprintf(`daka_http_request_duration_seconds_count{method=%q,route=%q,status="%d"}`, method, route, status)
	return figure(string(reply.body), series), nil
}

// rate loads a route, and checks by the server's own count that every reply had the right status.
func (r *run) rate(ctx context.Context, l load, route string, status int) (replies, rate float64, err error) {
	before, err := r.count(ctx, l.method, route, status)
	if err != nil {
		return 0, 0, err
	}
	if replies, rate, err = r.wrk(ctx, l); err != nil {
		return 0, 0, err
	}
	after, err := r.count(ctx, l.method, route, status)
	if err != nil {
		return 0, 0, err
	}
	if after-before < replies {
		return 0, 0, fmt.Errorf("only %.0f of %.0f replies had the status %d", after-before, replies, status)
	}
	return replies, rate, nil
}

// besideNginx measures nginx as a baseline right before each measurement, since a shared machine's speed drifts.
func (r *run) besideNginx(ctx context.Context, name string, measure func() (rate float64, err error)) error {
	_, nginx, err := r.wrk(ctx, load{method: http.MethodGet, url: r.nginx})
	if err != nil {
		return err
	}
	rate, err := measure()
	if err != nil {
		return err
	}
	r.results.add("nginx, sending the board page as a file", "requests/s", nginx)
	r.results.addRate(name, rate, nginx)
	return nil
}

// read is one page or reply to measure.
type read struct {
	name, path, route string
	cookies           []string
	checkinsPerSecond int
	holds             string // a text that a correct reply contains
	times             int    // how often it contains that text
}

// measureRead checks a sample of the replies' content before and after the load.
func (r *run) measureRead(ctx context.Context, d read) error {
	return r.besideNginx(ctx, d.name, func() (rate float64, err error) {
		work := func() (err error) {
			_, rate, err = r.rate(ctx, load{method: http.MethodGet, url: r.site + d.path, cookies: d.cookies}, d.route, http.StatusOK)
			if err != nil {
				return err
			}
			return r.sample(ctx, d)
		}
		if err := r.sample(ctx, d); err != nil {
			return 0, err
		}
		if d.checkinsPerSecond == 0 {
			err = work()
		} else {
			_, err = r.whileCheckingIn(ctx, d.checkinsPerSecond, work)
		}
		if err != nil {
			return 0, err
		}
		return rate, r.settle(ctx)
	})
}

func (r *run) sample(ctx context.Context, d read) error {
	cookies := []string{""}
	if d.cookies != nil {
		cookies = d.cookies[:min(len(d.cookies), sampled)]
	}
	for _, cookie := range cookies {
		reply, err := get(ctx, r.site+d.path, cookie)
		if err != nil {
			return err
		}
		if times := bytes.Count(reply.body, []byte(d.holds)); times != d.times {
			return fmt.Errorf("%s has %s %d times, not %d", d.path, d.holds, times, d.times)
		}
	}
	return nil
}

func (r *run) pages(ctx context.Context) error {
	for _, d := range []read{
		{name: "The board page", path: boardPath, route: "/c/:slug/boards/:board/:period"},
		{name: "The embed", path: embedPath, route: "/embed/:slug/:board/:period"},
	} {
		d.holds, d.times = "<tr", 1+boardRows
		if err := r.measureRead(ctx, d); err != nil {
			return err
		}
		d.name = fmt.Sprintf("%s, while %d check-ins a second arrive", d.name, eveningRate)
		d.checkinsPerSecond = eveningRate
		if err := r.measureRead(ctx, d); err != nil {
			return err
		}
	}
	return r.firstLoad(ctx)
}

func (r *run) firstLoad(ctx context.Context) error {
	reply, err := get(ctx, r.site+boardPath, "")
	if err != nil {
		return err
	}
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(reply.body))
	if err != nil {
		return err
	}
	size := len(reply.sent)
	for _, part := range page.Find("link[rel=stylesheet], link[rel=icon], [src]").EachIter() {
		if reply, err = get(ctx, r.site+part.AttrOr("href", part.AttrOr("src", "")), ""); err != nil {
			return err
		}
		size += len(reply.sent)
	}
	r.results.add("A board page's first load", "KB", float64(size)/1000)
	return nil
}

func (r *run) ownRank(ctx context.Context) error {
	d := read{
		name: "Own rank as JSON, from a cold start", path: rankPath, route: "/api/v1/campaigns/:slug/me/rank",
		cookies: r.cookies, holds: `"rank":`, times: 1,
	}
	// The first request makes the server load every sign-in into memory. Until that is done, it answers from SQL.
	if err := r.measureRead(ctx, d); err != nil {
		return err
	}
	d.name = "Own rank as JSON"
	return r.measureRead(ctx, d)
}

func (r *run) ownPage(ctx context.Context) error {
	err := r.measureRead(ctx, read{
		name: "The student's Today", path: mePath, route: "/c/:slug/me", cookies: r.cookies, holds: `class="today"`, times: 1,
	})
	if err != nil {
		return err
	}
	return r.checkRanksShown(ctx)
}

// checkRanksShown compares a sample of pages with the API, since a page without its rank would be cheaper.
// Today links to the ranks of every student who has one, and gives the number to those in the upper half.
func (r *run) checkRanksShown(ctx context.Context) error {
	numbered := 0
	for _, cookie := range r.cookies[:min(len(r.cookies), sampled)] {
		reply, err := get(ctx, r.site+rankPath, cookie)
		if err != nil {
			return err
		}
		var own struct{ Rank, Total int }
		if err := json.Unmarshal(reply.body, &own); err != nil {
			return err
		}
		if reply, err = get(ctx, r.site+mePath, cookie); err != nil {
			return err
		}
		page, err := goquery.NewDocumentFromReader(bytes.NewReader(reply.body))
		if err != nil {
			return err
		}
		line := page.Find("#rank").Text()
		right := (line != "") == (own.Rank > 0)
		if own.Rank > 0 && 2*own.Rank <= own.Total {
			right = slices.Contains(strings.Fields(strings.ReplaceAll(line, ",", "")), strconv.Itoa(own.Rank))
			numbered++
		}
		if !right {
			return fmt.Errorf("%s says %q to a student whose rank is %d of %d", mePath, line, own.Rank, own.Total)
		}
	}
	if numbered == 0 {
		return errors.New("no student of the sample is in the upper half")
	}
	return nil
}
