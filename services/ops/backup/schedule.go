package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"daka/services/core/access"
	"daka/services/storage/store"
)

// DefaultFolder is where, under the data folder, backups go unless the operator names a folder.
const DefaultFolder = "backups"

// ErrNoRoom says that a scheduled backup was skipped to spare the disk.
var ErrNoRoom = errors.New("the backup would leave less free space than the database takes")

// Plan says where scheduled backups go, how often, and how many stay. The zero value is the operator's silence.
type Plan struct {
	Off   bool
	Dir   string
	Every time.Duration
	Keep  int

	isDefault bool // the operator didn't name Dir
}

func dailyPlan(dir string) Plan { return Plan{Dir: dir, Every: 24 * time.Hour, Keep: 7} }

// keptFor is how long the plan keeps a backup while none is missed.
func (p Plan) keptFor() time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return p.Every * min(time.Duration(p.Keep), max(1, century/p.Every))
}

// UnmarshalText reads "off", or DIR[,every=24h][,keep=7].
func (p *Plan) UnmarshalText(text []byte) (err error) {
	parts := strings.Split(string(text), ",")
	if parts[0] == "off" {
		if *p = (Plan{Off: true}); len(parts) > 1 {
			return errors.New("off takes no options; for a folder of that name, write ./off")
		}
		return nil
	}
	*p = dailyPlan(parts[0])
	if len(text) > 0 && (p.Dir == "" || strings.HasPrefix(p.Dir, "every=") || strings.HasPrefix(p.Dir, "keep=")) {
		return errors.New("name the folder first, as in /var/backups/daka,every=6h,keep=28")
	}
	for _, option := range parts[1:] {
		switch name, value, _ := strings.Cut(strings.TrimSpace(option), "="); name {
		case "every":
			if p.Every, err = time.ParseDuration(value); err != nil || p.Every < time.Minute {
				return fmt.Errorf("every=%s isn't a time of a minute or more, such as 30m or 24h", value)
			}
		case "keep":
			if p.Keep, err = strconv.Atoi(value); err != nil || p.Keep < 1 {
				return fmt.Errorf("keep=%s isn't a number of backups, 1 or more", value)
			}
		default:
			return fmt.Errorf("%q isn't every=… or keep=…", option)
		}
	}
	return nil
}

// Resolve applies the default, and makes the folder absolute.
// SQLite is backed up daily unless the plan says otherwise; PostgreSQL usually has backups of its own.
func (p Plan) Resolve(dataDir string, isSQLite bool) (Plan, error) {
	if p.Dir == "" && !p.Off && isSQLite {
		p = dailyPlan(filepath.Join(dataDir, DefaultFolder))
		p.isDefault = true
	}
	if p.Dir == "" {
		return p, nil
	}
	dir, err := filepath.Abs(p.Dir)
	if err != nil {
		return Plan{}, err
	}
	p.Dir = dir
	return p, nil
}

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

// claimFolder records the plan's folder once it can be written. Notes go there from then on.
func (s *Service) claimFolder(ctx context.Context) error {
	if s.claimed.Load() {
		return nil
	}
	if err := withFolder(s.Plan.Dir, func() error { return nil }); err != nil {
		return fmt.Errorf("the folder for backups: %w", err)
	}
	err := s.DB.Write(ctx, func(tx *store.Tx) error { return tx.SaveBackupFolder(ctx, s.DataDir, s.Plan.Dir, s.Plan.keptFor()) })
	s.claimed.Store(err == nil)
	return err
}

// FolderReady reports whether this server has a folder that it can write backups to.
func (s *Service) FolderReady() bool { return s.claimed.Load() }

// backupFolders lists those folders that exist of all that this data folder's server has ever kept backups in.
func (s *Service) backupFolders(ctx context.Context) ([]string, error) {
	folders, err := s.DB.BackupFolders(ctx, s.DataDir)
	return slices.DeleteFunc(folders, func(dir string) bool {
		_, err := os.Stat(dir)
		return errors.Is(err, os.ErrNotExist)
	}), err
}

// withFolder skips work if another node is at it. The lock is in the folder, so that nodes that
// share one take turns, nodes with their own each fill theirs, and none needs Redis for it.
func withFolder(dir string, work func() error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	folder := flock.New(filepath.Join(dir, ".daka.lock"))
	if alone, err := folder.TryLock(); !alone {
		return err
	}
	defer folder.Close()
	return work()
}

// TakeDue takes a backup unless the folder has one of the current interval, and removes those that have had their time.
func (s *Service) TakeDue(ctx context.Context) error {
	var err error
	if s.Plan.Dir != "" {
		if err = s.claimFolder(ctx); err == nil {
			err = withFolder(s.Plan.Dir, func() error { return s.rotate(ctx) })
		}
		s.failure.Store(&err)
	}
	return errors.Join(err, s.expire(ctx)) // whether or not a new one could be taken
}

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
	// One that a wrong clock dated ahead must neither stop backups nor push real ones out.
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
	room, summary := free-size, Summary{}
	if err = ErrNoRoom; room > s.needs.Load() {
		summary, err = s.take(ctx, s.pathAt(s.Plan.Dir, now), room)
	}
	if errors.Is(err, ErrNoRoom) {
		if room > s.needs.Load() {
			s.needs.Store(room + room/4) // or each minute would write most of a backup in vain
		}
		if !s.skipped.Swap(true) {
			slog.Warn("backup skipped: "+ErrNoRoom.Error(), "folder", s.Plan.Dir, "free_bytes", free, "database_bytes", size)
		}
		return ErrNoRoom
	}
	if err != nil {
		return err
	}
	s.needs.Store(0)
	slog.Info("backup taken", "file", s.pathAt(s.Plan.Dir, now), "rows", summary.Rows)
	return nil
}

// commitTime is more than a deletion takes from its note to its commit, during which a backup may still see the child.
const commitTime = 10 * time.Second

// expiredUntil returns the time up to which backups may hold deleted data whose date has passed. It is zero if none do.
func (s *Service) expiredUntil(ctx context.Context) (time.Time, error) {
	deleted, err := s.DB.LastExpiredDeletion(ctx, s.Now().UnixMilli())
	if err != nil || deleted == 0 {
		return time.Time{}, err
	}
	return time.UnixMilli(deleted).Add(commitTime), nil
}

// expire keeps the date that the deletion and purge pages gave. Rotation usually does, but not when
// backups were missed or skipped, or have been turned off or moved. While they are on, it spares the newest:
// if no newer one can be taken, that may be the last good copy.
func (s *Service) expire(ctx context.Context) error {
	expired, err := s.expiredUntil(ctx)
	if err != nil || expired.IsZero() {
		return err
	}
	folders, err := s.backupFolders(ctx)
	var spared time.Time
	if s.Plan.Dir != "" {
		spared, _ = s.newest(folders) // the loop reports a folder that can't be read
	}
	for _, dir := range folders {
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
	Overdue bool      // the newest holds deleted data whose date has passed, and stays until a newer one is taken
	Skipped bool      // for want of room
	Failure error     // why else the last try failed
	Fault   error     // why a folder can't be read
}

// State looks at the files, since a job that ran may have taken none.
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
	state.Overdue = s.Plan.Dir != "" && !state.Newest.IsZero() && !state.Newest.After(expired)
	return state, err
}

// newest returns the time of the latest backup in those of the folders that can be read, or zero.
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

// Names carry the installation's id, so that retention touches nothing else in the folder.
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

// tidy removes the drafts of killed servers, and makes private again the backups that were copied in. The folder must be locked.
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
