package main

import (
	"bytes"
	"context"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"daka/services"
	"daka/services/testkit/testenv"
)

// server is `daka serve` with its real jobs, on a clock that the test moves.
type server struct {
	t      *testing.T
	url    string
	clock  *testenv.Clock
	flags  []string
	mutex  sync.Mutex
	output bytes.Buffer
}

func startServer(t *testing.T, storage []string, serveFlags ...string) *server {
	t.Helper()
	s := &server{t: t, clock: testenv.NewClock("2026-12-10T19:30:00+08:00"), flags: storage}
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	exited := make(chan int, 1)
	go func() {
		args := append(append([]string{"serve", "--addr", "127.0.0.1:0"}, storage...), serveFlags...)
		config := services.Config{Now: s.clock.Now, BoardTimeout: time.Minute}
		exited <- run(&process{ctx: ctx, config: config, stdout: s, stderr: s}, args)
	}()
	t.Cleanup(func() {
		stop()
		if code := <-exited; code != 0 {
			t.Errorf("the server exited with %d: %s", code, s.printed(`(?s)(.*)`))
		}
	})
	testenv.Eventually(t, "the server starts", func() bool {
		s.url = s.printed(`Daka is at (\S+)`)
		return s.url != "" || len(exited) > 0
	})
	if s.url == "" {
		t.FailNow()
	}
	return s
}

func (s *server) Write(text []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.output.Write(text)
}

// printed returns the pattern's first group in the server's output.
func (s *server) printed(pattern string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if match := regexp.MustCompile(pattern).FindStringSubmatch(s.output.String()); match != nil {
		return match[1]
	}
	return ""
}

func (s *server) setupLink() string { return s.printed(`administrator at (\S+)`) }

// try runs another command on the server's installation.
func (s *server) try(args ...string) (output string, code int) {
	var out bytes.Buffer
	p := &process{ctx: s.t.Context(), config: services.Config{Now: s.clock.Now}, stdout: &out, stderr: &out}
	code = run(p, append(args, s.flags...))
	return out.String(), code
}

func (s *server) daka(args ...string) string {
	s.t.Helper()
	output, code := s.try(args...)
	if code != 0 {
		s.t.Fatalf("daka %v: %s", args, output)
	}
	return output
}

func (s *server) get(path string) string {
	s.t.Helper()
	response, err := http.Get(s.url + path)
	testenv.Must(s.t, err)
	defer response.Body.Close()
	var body bytes.Buffer
	_, err = body.ReadFrom(response.Body)
	testenv.Must(s.t, err)
	return body.String()
}

func (s *server) await(path, text string) {
	s.t.Helper()
	testenv.Eventually(s.t, path+" shows "+text, func() bool { return strings.Contains(s.get(path), text) })
}

func TestPlainServeCreatesNoData(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()})
	if output, code := s.try("export", "roster"); code == 0 || !strings.Contains(output, "has none yet") {
		t.Errorf("a new installation has a campaign: %s", output)
	}
	if s.setupLink() == "" {
		t.Error("no set-up link was printed")
	}
	if output, code := s.try("serve", "--addr", "127.0.0.1:0"); code == 0 || !strings.Contains(output, "another server") {
		t.Errorf("a second server on the same folder: %s", output)
	}
}

func TestARunningServerShowsWhatCommandsAndMidnightDo(t *testing.T) {
	t.Parallel()
	for _, boards := range []string{"memory", "redis"} {
		t.Run(boards, func(t *testing.T) {
			storage := []string{"--data", t.TempDir()}
			if boards == "redis" {
				storage = append(storage, "--redis", testenv.RedisURL(t))
			}
			s := startServer(t, storage)
			s.clock.Set("2026-01-02T23:59:59+08:00")
			s.daka("campaign", "create", "--slug", "read", "--title", "T", "--start", "2025-12-30", "--end", "2026-01-02",
				"--min-named-school", "1")
			s.daka("import", "roster", "testdata/example/roster.csv")
			s.daka("import", "checkins", "testdata/example/checkins.csv")
			const schools = "/api/v1/campaigns/read/boards/schools/overall"
			s.await(schools, `"school":"南沙小学","score":52`)

			s.clock.Set("2026-01-03T00:00:00+08:00")
			s.await(schools, `"school":"南沙小学","score":40`)
			s.daka("verify")
		})
	}
}
