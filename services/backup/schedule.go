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
)

// Plan says where scheduled backups go, how often, and how many stay. The zero value takes none.
type Plan struct {
	Dir   string
	Every time.Duration
	Keep  int
}

// UnmarshalText reads DIR[,every=24h][,keep=7].
func (p *Plan) UnmarshalText(text []byte) (err error) {
	parts := strings.Split(string(text), ",")
	*p = Plan{Dir: parts[0], Every: 24 * time.Hour, Keep: 7}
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

// Follow sets the plan, before the jobs start. It fails at once if the folder can't be written.
func (s *Service) Follow(plan Plan) error {
	if s.plan = plan; plan.Dir == "" {
		return nil
	}
	if err := s.withFolder(func() error { return nil }); err != nil {
		return fmt.Errorf("the folder for backups: %w", err)
	}
	return nil
}

// withFolder skips work if another node is at it. The lock is in the folder, so that nodes that
// share one take turns, nodes with their own each fill theirs, and none needs Redis for it.
func (s *Service) withFolder(work func() error) error {
	if err := os.MkdirAll(s.plan.Dir, 0o700); err != nil {
		return err
	}
	folder := flock.New(filepath.Join(s.plan.Dir, ".daka.lock"))
	if alone, err := folder.TryLock(); !alone {
		return err
	}
	defer folder.Close()
	return work()
}

// TakeDue takes a backup unless the folder has one of the current interval, and then removes the oldest.
func (s *Service) TakeDue(ctx context.Context) error {
	if s.plan.Dir == "" {
		return nil
	}
	return s.withFolder(func() error {
		taken, err := s.tidy()
		if err != nil {
			return err
		}
		now := s.Now().UTC()
		start := now.Truncate(s.plan.Every)
		// One that a wrong clock dated ahead must neither stop backups nor push real ones out.
		taken = slices.DeleteFunc(taken, func(at time.Time) bool { return !at.Before(start.Add(s.plan.Every)) })
		if len(taken) == 0 || taken[len(taken)-1].Before(start) {
			summary, err := s.Take(ctx, s.pathAt(now))
			if err != nil {
				return err
			}
			slog.Info("backup taken", "file", s.pathAt(now), "rows", summary.Rows)
			taken = append(taken, now)
		}
		var failures []error
		for _, at := range taken[:max(0, len(taken)-s.plan.Keep)] {
			failures = append(failures, os.Remove(s.pathAt(at)))
		}
		return errors.Join(failures...)
	})
}

const stampLayout = "20060102T150405Z.backup"

// Names carry the installation's id, so that retention touches nothing else in the folder.
func (s *Service) prefix() string { return "daka-" + s.InstallationID + "-" }

func (s *Service) pathAt(at time.Time) string {
	return filepath.Join(s.plan.Dir, s.prefix()+at.Format(stampLayout))
}

// tidy removes the drafts of killed servers, and returns the times of the backups, oldest first.
func (s *Service) tidy() ([]time.Time, error) {
	files, err := os.ReadDir(s.plan.Dir)
	var taken []time.Time
	for _, file := range files {
		stamp, ours := strings.CutPrefix(file.Name(), s.prefix())
		if at, fault := time.Parse(stampLayout, stamp); ours && fault == nil {
			taken = append(taken, at)
		} else if ours && strings.HasSuffix(stamp, draftSuffix) {
			err = errors.Join(err, os.Remove(filepath.Join(s.plan.Dir, file.Name())))
		}
	}
	return taken, err
}
