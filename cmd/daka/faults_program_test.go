//go:build unix

package main

import (
	"os"
	"testing"
	"time"
)

const clockVariable = "DAKA_TEST_CLOCK_AHEAD"

// TestMain lets the test binary be daka itself, on a clock that runs ahead by a given time.
func TestMain(m *testing.M) {
	if ahead, err := time.ParseDuration(os.Getenv(clockVariable)); err == nil {
		os.Exit(runProcess(func() time.Time { return time.Now().Add(ahead) }))
	}
	m.Run()
}
