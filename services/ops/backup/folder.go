package backup

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"daka/services/storage/store"
)

// newest returns the time of the latest backup in the readable folders, or zero, and the errors of the unreadable folders.
func (s *Service) newest(folders []string) (newest time.Time, err error) {
	horizon := s.Now().Add(time.Minute) // a file that a wrong clock dated ahead would hide that backups have stopped
	for _, dir := range folders {
		taken, fault := s.list(dir)
		err = errors.Join(err, fault)
		for _, at := range taken {
			if at.After(newest) && at.Before(horizon) {
				newest = at
			}
		}
	}
	return newest, err
}

const stampLayout = "20060102T150405Z.backup"

// backupPrefix includes the installation's ID, so that retention touches no other file in the folder.
func backupPrefix(installationID string) string { return "daka-" + installationID + "-" }

func (s *Service) prefix() string { return backupPrefix(s.InstallationID) }

func (s *Service) pathAt(dir string, at time.Time) string {
	return filepath.Join(dir, s.prefix()+at.Format(stampLayout))
}

// list returns the times of a folder's backups, oldest first.
func (s *Service) list(dir string) ([]time.Time, error) {
	files, err := os.ReadDir(dir)
	var taken []time.Time
	for _, file := range files {
		stamp, ours := strings.CutPrefix(file.Name(), s.prefix())
		if at, fault := time.Parse(stampLayout, stamp); ours && fault == nil {
			taken = append(taken, at)
		}
	}
	return taken, err
}

func (s *Service) remove(dir string, taken []time.Time, reason string) (err error) {
	for _, at := range taken {
		fault := os.Remove(s.pathAt(dir, at))
		if fault == nil {
			slog.Info("backup removed", "file", s.pathAt(dir, at), "reason", reason)
		}
		err = errors.Join(err, fault)
	}
	return err
}

// tidy removes the partial files that killed servers left, and makes backups that were copied in private again.
// The folder must be locked.
func (s *Service) tidy(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		switch path := filepath.Join(dir, file.Name()); {
		case !strings.HasPrefix(file.Name(), s.prefix()):
		case strings.HasSuffix(path, draftSuffix):
			err = errors.Join(err, os.Remove(path))
		default:
			store.MakePrivate(path)
		}
	}
	return err
}
