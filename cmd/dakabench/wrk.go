//go:build linux

package main

import (
	"context"
	_ "embed" // for the script
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const (
	connections = 64
	threads     = 2
)

//go:embed wrk.lua
var script []byte

// load is what wrk sends. Each of a POST's cookies is used once; a GET takes them at random.
type load struct {
	method, url string
	cookies     []string
}

var wrkSummary = regexp.MustCompile(`(?s)(\d+) requests in .*Requests/sec: +([\d.]+)`)

// wrk returns how many replies came, and how many a second. Any failed request is an error.
func (r *run) wrk(ctx context.Context, l load) (replies, rate float64, err error) {
	args := []string{
		"-t", fmt.Sprint(threads), "-c", fmt.Sprint(connections), "-d", fmt.Sprint(int(r.Duration.Seconds())), "--timeout", "10s",
		"-H", "Accept-Encoding: gzip, deflate, br", "-H", "Accept-Language: zh-CN,zh;q=0.9,en;q=0.8", l.url,
	}
	if l.cookies != nil {
		scriptFile, cookieFile := filepath.Join(r.copy.dir(), "wrk.lua"), filepath.Join(r.copy.dir(), "cookies")
		if err := os.WriteFile(scriptFile, script, 0o600); err != nil {
			return 0, 0, err
		}
		if err := os.WriteFile(cookieFile, padded(l.cookies), 0o600); err != nil {
			return 0, 0, err
		}
		order := map[string]string{http.MethodGet: "random", http.MethodPost: "once"}[l.method]
		args = append(args, "-s", scriptFile, "--", cookieFile, l.method, fmt.Sprint(threads), order)
	}
	output, err := exec.CommandContext(ctx, "wrk", args...).CombinedOutput()
	summary := wrkSummary.FindStringSubmatch(string(output))
	if summary == nil || strings.Contains(string(output), "Non-2xx") || strings.Contains(string(output), "Socket errors") {
		return 0, 0, errors.Join(fmt.Errorf("wrk says: %s", output), err)
	}
	replies, _ = strconv.ParseFloat(summary[1], 64) // the pattern takes only numbers
	rate, _ = strconv.ParseFloat(summary[2], 64)
	return replies, rate, nil
}

func padded(lines []string) (text []byte) {
	var width int
	for _, line := range lines {
		width = max(width, len(line))
	}
	for _, line := range lines {
		text = fmt.Appendf(text, "%-*s\n", width, line)
	}
	return text
}
