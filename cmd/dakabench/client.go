//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"golang.org/x/sync/errgroup"
)

// transport follows no redirect, and leaves compressed replies as they are.
var transport = &http.Transport{MaxIdleConnsPerHost: 1024, DisableCompression: true}

type reply struct {
	http.Header
	sent, body []byte // as it came, and decompressed
}

func send(ctx context.Context, method, address, cookie, form string, status int) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(form))
	if err != nil {
		return reply{}, err
	}
	request.Header = http.Header{"Accept-Encoding": {"gzip"}, "Content-Type": {"application/x-www-form-urlencoded"}, "Cookie": {cookie}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	sent, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{}, err
	}
	if response.StatusCode != status {
		return reply{}, fmt.Errorf("%s %s: %s", method, address, response.Status)
	}
	if response.Header.Get("Content-Encoding") == "" {
		return reply{Header: response.Header, sent: sent, body: sent}, nil
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(sent))
	if err != nil {
		return reply{}, err
	}
	body, err := io.ReadAll(unpacked)
	return reply{Header: response.Header, sent: sent, body: body}, err
}

func get(ctx context.Context, address, cookie string) (reply, error) {
	return send(ctx, http.MethodGet, address, cookie, "", http.StatusOK)
}

// signIn returns a cookie for each code.
func (r *run) signIn(ctx context.Context, codes []string) ([]string, error) {
	cookies := make([]string, len(codes))
	group, ctx := errgroup.WithContext(ctx)
	for worker := range connections {
		group.Go(func() error {
			for i := worker; i < len(codes); i += connections {
				reply, err := send(ctx, http.MethodPost, r.site+"/signin", "", "code="+codes[i], http.StatusSeeOther)
				if err != nil {
					return err
				}
				cookies[i], _, _ = strings.Cut(reply.Get("Set-Cookie"), ";")
			}
			return nil
		})
	}
	return cookies, group.Wait()
}

// checkedInToday returns the number of students on today's public board.
func (r *run) checkedInToday(ctx context.Context) (int, error) {
	var board struct{ Total int }
	reply, err := get(ctx, r.site+"/api/v1/campaigns/"+slug+"/boards/students/day", "")
	if err != nil {
		return 0, err
	}
	err = json.Unmarshal(reply.body, &board)
	return board.Total, err
}
