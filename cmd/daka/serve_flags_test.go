package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"daka/services"
)

func TestABadServeFlagCreatesNothing(t *testing.T) {
	t.Parallel()
	for flag, value := range map[string]string{
		"--base-url":         "daka.example.com",
		"--trusted-proxies":  "everyone",
		"--smtp":             "smtp://127.0.0.1", // without --mail-from
		"--backups":          "keep=3",
		"--webhook-networks": "everywhere",
	} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			var out bytes.Buffer
			dir := filepath.Join(t.TempDir(), "data")
			p := &process{ctx: t.Context(), config: services.Config{Now: time.Now}, stdout: &out, stderr: &out}
			code := run(p, []string{"serve", "--addr", "127.0.0.1:0", "--data", dir, flag, value})
			if code == 0 || !strings.Contains(out.String(), flag) {
				t.Errorf("exit code %d: %s", code, &out)
			}
			if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
				t.Errorf("the data folder was created: %v", err)
			}
		})
	}
}
