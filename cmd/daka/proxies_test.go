package main

import (
	"net/http"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

func TestAProxyOnLoopbackIsBelievedUnlessTheFlagSaysOtherwise(t *testing.T) {
	t.Parallel()
	const wrongCodesPerAddress, first, second = 300, "203.0.113.7", "203.0.113.8"
	for name, c := range map[string]struct {
		flags         []string
		typist, other string
		want          int
	}{
		"another visitor":         {typist: first, other: second, want: http.StatusBadRequest},
		"a visitor's own claim":   {typist: first, other: second + ", " + first, want: http.StatusTooManyRequests},
		"a proxy that names none": {want: http.StatusBadRequest},
		"turned off": {
			flags: []string{"--trusted-proxies", "none"}, typist: first, other: second, want: http.StatusTooManyRequests,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startServer(t, []string{"--data", t.TempDir()}, c.flags...)
			mistype := func(forwarded string) int {
				request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/signin", strings.NewReader("code=typo"))
				testenv.Must(t, err)
				request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
				if forwarded != "" {
					request.Header.Set("X-Forwarded-For", forwarded)
				}
				response, err := http.DefaultClient.Do(request)
				testenv.Must(t, err)
				defer response.Body.Close()
				return response.StatusCode
			}
			for range wrongCodesPerAddress {
				mistype(c.typist)
			}
			if got := mistype(c.other); got != c.want {
				t.Errorf("got status %d, want %d", got, c.want)
			}
		})
	}
}

func TestNoProxyAndSomeProxyContradictEachOther(t *testing.T) {
	t.Parallel()
	if _, err := parseProxies([]string{"none", "127.0.0.1"}); err == nil || !strings.Contains(err.Error(), "stand alone") {
		t.Errorf("got %v", err)
	}
}
