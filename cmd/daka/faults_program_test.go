//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

const clockVariable = "DAKA_TEST_CLOCK_AHEAD"

var programFolder string

// TestMain lets the test binary be daka itself, on a clock that runs ahead by a given time.
func TestMain(m *testing.M) {
	if ahead, err := time.ParseDuration(os.Getenv(clockVariable)); err == nil {
		os.Exit(runProcess(func() time.Time { return time.Now().Add(ahead) }))
	}
	m.Run()
	_ = os.RemoveAll(programFolder) // there is none unless a fleet ran
}

// plainProgram builds the test binary again, without the race detector. Under that, some thirty
// nodes at once would starve each other.
var plainProgram = sync.OnceValues(func() (program string, err error) {
	if programFolder, err = os.MkdirTemp("", "daka-test-"); err != nil {
		return "", err
	}
	program = filepath.Join(programFolder, "daka")
	if output, err := exec.Command("go", "test", "-c", "-race=false", "-vet=off", "-ldflags=-s", "-o", program).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return program, nil
})
