package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"daka/services/core/access"
	"daka/services/storage/store"
)

// DefaultFolder is where, under the data folder, backups go unless the operator names a folder.
const DefaultFolder = "backups"

// ErrNoRoom means that a scheduled backup was skipped, to keep the disk from filling up.
var ErrNoRoom = errors.New("the backup would leave less free space than the database takes")

// PrepareFolder creates and records the plan's folder when a server starts. It fails if a folder that the operator named
// can't be written. If the default folder can't, it only warns, and TakeDue tries again.
func (s *Service) PrepareFolder(ctx context.Context) error {
	if s.Plan.Dir == "" {
		return nil
	}
	failure := s.claimFolder(ctx)
	if failure == nil || !s.Plan.isDefault {
		return failure
	}
	slog.Warn("no backups are taken until their folder is mended, or --backups names another", "folder", s.Plan.Dir, "error", failure)
	s.failure.Store(&failure)
	return nil
}

// claimFolder records the plan's folder in the database once it is writable. From then on, restore notes are mirrored there too.
func (s *Service) claimFolder(ctx context.Context) error {
	if s.claimed.Load() {
		return nil
	}
	if err := withFolder(s.Plan.Dir, func() error { return nil }); err != nil {
		return fmt.Errorf("the folder for backups: %w", err)
	}
	err := s.DB.Write(ctx, func(tx *store.Tx) error { return tx.SaveBackupFolder(ctx, s.DataDir, s.Plan.Dir, s.Plan.keptFor()) })
	if err != nil {
		return err
	}
	s.claimed.Store(true)
	return nil
}

// FolderReady reports whether this server has a folder that it can write backups to.
func (s *Service) FolderReady() bool { return s.claimed.Load() }

// backupFolders lists every folder that this data folder's server has kept backups in, and that still exists.
func (s *Service) backupFolders(ctx context.Context) ([]string, error) {
	folders, err := s.DB.BackupFolders(ctx, s.DataDir)
	if err != nil {
		return nil, fmt.Errorf("listing the backup folders: %w", err)
	}
	return slices.DeleteFunc(folders, func(dir string) bool {
		_, err := os.Stat(dir)
		return errors.Is(err, os.ErrNotExist)
	}), nil
}

// withFolder runs work under a lock file in dir, and skips it if another server holds that lock.
// Servers that share a folder thus take turns without Redis, and servers with their own folders each fill theirs.
func withFolder(dir string, work func() error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	folder := flock.New(filepath.Join(dir, ".daka.lock"))
	locked, err := folder.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return nil
	}
	defer folder.Close()
	return work()
}

// TakeDue takes a backup unless the folder has one from the current interval, and removes the backups that have expired.
func (s *Service) TakeDue(ctx context.Context) error {
	if s.Plan.Dir == "" {
		return s.expire(ctx)
	}
	failure := s.takeScheduled(ctx)
	s.failure.Store(&failure)
	return errors.Join(failure, s.expire(ctx)) // deleted data expires even if no new backup could be taken
}

func (s *Service) takeScheduled(ctx context.Context) error {
	if err := s.claimFolder(ctx); err != nil {
		return err
	}
	return withFolder(s.Plan.Dir, func() error { return s.rotate(ctx) })
}

// rotate takes a backup if one is due, and keeps only the newest Plan.Keep. The folder must be locked.
func (s *Service) rotate(ctx context.Context) error {
	if err := s.tidy(s.Plan.Dir); err != nil {
		return err
	}
	taken, err := s.list(s.Plan.Dir)
	if err != nil {
		return err
	}
	expired, err := s.expiredUntil(ctx)
	if err != nil {
		return err
	}
	now := s.Now().UTC()
	start := now.Truncate(s.Plan.Every)
	// A backup that a wrong clock dated in the future must neither stop new backups nor push real ones out.
	taken = slices.DeleteFunc(taken, func(at time.Time) bool { return !at.Before(start.Add(s.Plan.Every)) })
	if len(taken) == 0 || taken[len(taken)-1].Before(start) || !taken[len(taken)-1].After(expired) {
		if err := s.takeIfRoom(ctx, now); err != nil {
			return err
		}
		taken = append(taken, now)
	}
	s.skipped.Store(false)
	return s.remove(s.Plan.Dir, taken[:max(0, len(taken)-s.Plan.Keep)], "newer ones replace it")
}

// takeIfRoom leaves as much free space as the database takes, so that a backup never stops check-ins.
func (s *Service) takeIfRoom(ctx context.Context, now time.Time) error {
	size, err := s.DB.Size(ctx)
	if err != nil {
		return fmt.Errorf("measuring the database: %w", err)
	}
	free, err := s.FreeSpace(s.Plan.Dir)
	if err != nil {
		return fmt.Errorf("measuring the free space in %s: %w", s.Plan.Dir, err)
	}
	room := free - size
	if room <= s.needs.Load() {
		return s.skip(free, size)
	}
	summary, err := s.take(ctx, s.pathAt(s.Plan.Dir, now), room)
	if errors.Is(err, ErrNoRoom) {
		s.needs.Store(room + room/4) // wait for more room, or each minute would write most of a backup in vain
		return s.skip(free, size)
	}
	if err != nil {
		return err
	}
	s.needs.Store(0)
	slog.Info("backup taken", "file", s.pathAt(s.Plan.Dir, now), "rows", summary.Rows)
	return nil
}

// skip returns ErrNoRoom, and logs a warning the first time in a row.
func (s *Service) skip(freeBytes, databaseBytes int64) error {
	if !s.skipped.Swap(true) {
		slog.Warn("backup skipped: "+ErrNoRoom.Error(), "folder", s.Plan.Dir, "free_bytes", freeBytes, "database_bytes", databaseBytes)
	}
	return ErrNoRoom
}

// commitTime bounds the time from a deletion's note to its commit, during which a backup may still include the child.
const commitTime = 10 * time.Second

// expiredUntil returns the time up to which backups may hold deleted data that is past its expiry date, or zero if none do.
func (s *Service) expiredUntil(ctx context.Context) (time.Time, error) {
	deleted, err := s.DB.LastExpiredDeletion(ctx, s.Now().UnixMilli())
	if err != nil {
		return time.Time{}, fmt.Errorf("finding the last expired deletion: %w", err)
	}
	if deleted == 0 {
		return time.Time{}, nil
	}
	return time.UnixMilli(deleted).Add(commitTime), nil
}

// expire removes the backups that hold deleted data past the date that the deletion and purge pages promised. Rotation usually
// does that, but not when backups were missed, skipped, turned off or moved. While backups are on, expire spares the newest:
// if no newer one can be taken, it may be the last good copy.
func (s *Service) expire(ctx context.Context) error {
	expired, err := s.expiredUntil(ctx)
	if err != nil {
		return err
	}
	if expired.IsZero() {
		return nil
	}
	folders, err := s.backupFolders(ctx)
	if err != nil {
		return err
	}
	var spared time.Time
	if s.Plan.Dir != "" {
		spared, _ = s.newest(folders) // the loop reports a folder that can't be read
	}
	for _, dir := range folders { // one bad folder doesn't stop the others
		err = errors.Join(err, withFolder(dir, func() error {
			if err := s.tidy(dir); err != nil {
				return err
			}
			taken, err := s.list(dir)
			if err != nil {
				return err
			}
			taken = slices.DeleteFunc(taken, func(at time.Time) bool { return at.After(expired) || at.Equal(spared) })
			return s.remove(dir, taken, "it holds deleted data whose date has passed")
		}))
	}
	return err
}

// State is what one server knows of its scheduled backups.
type State struct {
	Plan
	Newest  time.Time // zero if there is no file
	Overdue bool      // the newest backup holds expired deleted data, and stays until a newer one is taken
	Skipped bool      // the last backup was skipped for lack of disk space
	Failure error     // why the last attempt failed, other than disk space
	Fault   error     // why a folder can't be read
}

// State describes the scheduled backups. It reads the folders, since a job that ran may have taken no backup.
func (s *Service) State(ctx context.Context, actor access.Actor) (State, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return State{}, err
	}
	state := State{Plan: s.Plan, Skipped: s.skipped.Load()}
	if failure := s.failure.Load(); failure != nil && !errors.Is(*failure, ErrNoRoom) {
		state.Failure = *failure
	}
	folders, err := s.backupFolders(ctx)
	if err != nil {
		return state, err
	}
	state.Newest, state.Fault = s.newest(folders)
	expired, err := s.expiredUntil(ctx)
	if err != nil {
		return state, err
	}
	state.Overdue = s.Plan.Dir != "" && !state.Newest.IsZero() && !state.Newest.After(expired)
	return state, nil
}
