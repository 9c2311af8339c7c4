package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"daka/services"
	"daka/services/testkit/testenv"
)

const example = "testdata/example/"

// installation runs commands in this process, at a time just after the example's campaign.
type installation struct {
	t       *testing.T
	clock   *testenv.Clock
	dir     string
	storage []string // flags that follow every command
}

func newInstallation(t *testing.T, storage ...string) *installation {
	dir := t.TempDir()
	return &installation{t, testenv.NewClock("2026-01-05T12:00:00+08:00"), dir, append(storage, "--data", dir)}
}

func (i *installation) try(args ...string) (stdout, stderr string, code int) {
	var out, errs strings.Builder
	p := &process{ctx: i.t.Context(), config: services.Config{Now: i.clock.Now}, stdout: &out, stderr: &errs}
	code = run(p, slices.Concat(args, i.storage))
	return out.String(), errs.String(), code
}

func (i *installation) daka(args ...string) string {
	i.t.Helper()
	stdout, stderr, code := i.try(args...)
	if code != 0 {
		i.t.Fatalf("daka %v exited with %d: %s%s", args, code, stdout, stderr)
	}
	return stdout
}

func (i *installation) prints(want string, args ...string) {
	i.t.Helper()
	if got := i.daka(args...); !strings.Contains(got, want) {
		i.t.Errorf("daka %v printed %q, want %q in it", args, got, want)
	}
}

func (i *installation) refuses(cause string, args ...string) {
	i.t.Helper()
	if stdout, stderr, code := i.try(args...); code == 0 || stdout != "" || !strings.Contains(stderr, cause) {
		i.t.Errorf("daka %v exited with %d, output %q and errors %q; want a failure that says %q", args, code, stdout, stderr, cause)
	}
}

// export returns a table's text after its byte-order mark.
func (i *installation) export(args ...string) string {
	i.t.Helper()
	text, marked := strings.CutPrefix(i.daka(append([]string{"export"}, args...)...), "\uFEFF")
	if !marked {
		i.t.Errorf("export %v has no byte-order mark", args)
	}
	return text
}

// rows returns a table's rows below its header.
func (i *installation) rows(args ...string) [][]string {
	i.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(i.export(args...))).ReadAll()
	testenv.Must(i.t, err)
	return rows[1:]
}

func (i *installation) file(text string) string {
	path := filepath.Join(i.t.TempDir(), "list.csv")
	testenv.Must(i.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (i *installation) create(slug string, flags ...string) {
	i.t.Helper()
	create := []string{"campaign", "create", "--slug", slug, "--title", "阅读", "--start", "2025-12-30", "--end", "2026-01-02"}
	i.daka(append(create, flags...)...)
}

func (i *installation) importExample(slug string, flags ...string) {
	i.t.Helper()
	i.create(slug, flags...)
	i.prints("4 new", "import", "roster", example+"roster.csv", "--campaign", slug)
	i.prints("16 new", "import", "checkins", example+"checkins.csv", "--campaign", slug)
}
