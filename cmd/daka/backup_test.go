package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

func TestPlainServeTakesABackupAtOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	startServer(t, []string{"--data", dir})
	for _, pattern := range []string{"daka-*.backup", "notes-*.jsonl"} {
		testenv.Eventually(t, "the folder of backups has "+pattern, func() bool {
			paths, err := filepath.Glob(filepath.Join(dir, "backups", pattern))
			return err == nil && len(paths) == 1
		})
	}
}

func TestRestoreSaysWhichNotesItReadOrWhatMustBeRedone(t *testing.T) {
	t.Parallel()
	i, path := newInstallation(t), filepath.Join(t.TempDir(), "daka.backup")
	i.importExample("read")
	i.daka("admin", "reset", "admin@example.com")
	i.daka("backup", path)
	i.daka("admin", "reset", "admin@example.com")
	says := func(output string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			if !strings.Contains(output, text) {
				t.Errorf("restore printed %q, want %q in it", output, text)
			}
		}
	}
	first := newInstallation(t)
	says(first.daka("restore", path), "All staff are signed out", "Read the notes in "+i.dir, "staff links ended: 1")

	testenv.Must(t, os.RemoveAll(i.dir))
	says(newInstallation(t).daka("restore", path), "Found no notes", i.dir, filepath.Dir(path), "withdraw the public names")
	says(newInstallation(t).daka("restore", path, "--notes", first.dir), "staff links ended: 1")
	newInstallation(t).refuses("--notes", "restore", path, "--notes", i.dir)
}
