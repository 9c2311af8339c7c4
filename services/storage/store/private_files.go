package store

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
)

// MakePrivate makes a file accessible to its owner only, if the file exists. A failure is only logged, since the file may be another
// user's or on a read-only mount, and the site must still start.
func MakePrivate(path string) {
	info, err := os.Stat(path)
	if err != nil || info.Mode().Perm()&0o077 == 0 || runtime.GOOS == "windows" { // Windows has no such modes
		return
	}
	if err := os.Chmod(path, info.Mode().Perm()&0o700); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("other users of this machine can read a private file", "error", err)
	}
}

// createPrivateSQLite makes sure that a database file exists, and that only its owner can read it and its logs.
// SQLite would create the file readable by all, and gives each new log the file's mode.
func createPrivateSQLite(path string) error {
	// An existing file must not be opened: closing it would drop the locks that SQLite holds on it in this process.
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		if err := file.Close(); err != nil {
			return err
		}
	}
	MakePrivateSQLite(path)
	return nil
}

// MakePrivateSQLite is MakePrivate for a database file and its logs.
func MakePrivateSQLite(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // the logs lie beside it
	}
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		MakePrivate(path + suffix)
	}
}
