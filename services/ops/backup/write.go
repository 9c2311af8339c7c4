package backup

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzip"

	"daka/services/core/bulk"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const draftSuffix = ".partial"

// Service takes backups, and mirrors the restore notes to files.
type Service struct {
	DB             *store.DB
	Keys           *secret.Keys
	InstallationID string
	DataDir        string // absolute
	Now            func() time.Time
	FreeSpace      func(dir string) (int64, error)
	Plan           Plan // as Plan.Resolve returns it; without a Dir, no scheduled backups are taken

	claimed atomic.Bool           // the plan's folder was writable, and is recorded in the database
	failure atomic.Pointer[error] // how the last try at a scheduled backup ended
	needs   atomic.Int64          // the estimated bytes of the next backup, after one ran out of room
	skipped atomic.Bool           // the backup that is due ran out of room
	copied  sync.Map              // a notes file's path to its copyState
}

// Take writes a backup to path atomically, readable only by its owner. It replaces an earlier backup, but no other file.
func (s *Service) Take(ctx context.Context, path string) (Summary, error) {
	return s.take(ctx, path, math.MaxInt64)
}

// take gives up with ErrNoRoom before the file exceeds room bytes.
func (s *Service) take(ctx context.Context, path string, room int64) (Summary, error) {
	if err := mayReplace(path); err != nil {
		return Summary{}, err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+draftSuffix)
	if err != nil {
		return Summary{}, err
	}
	defer os.Remove(draft.Name())
	summary, err := s.write(ctx, &limitedWriter{to: draft, room: room})
	if err != nil {
		return Summary{}, errors.Join(err, draft.Close())
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return Summary{}, err
	}
	return summary, Publish(draft.Name(), path)
}

type limitedWriter struct {
	to   io.Writer
	room int64
}

func (w *limitedWriter) Write(data []byte) (int, error) {
	w.room -= int64(len(data))
	if w.room < 0 {
		return 0, ErrNoRoom
	}
	return w.to.Write(data)
}

// Publish renames a finished temporary file, and syncs its folder so that the new name survives a power cut.
func Publish(draft, path string) error {
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		defer folder.Close()
		_ = folder.Sync() // Windows and some network file systems can't
	}
}

func mayReplace(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		if info.Size() == 0 {
			return nil // as mktemp leaves it
		}
		if earlier, err := Open(path); err == nil {
			return earlier.Close()
		}
	}
	return fmt.Errorf("%s exists and isn't a backup: choose another name", path)
}

// snapshot runs work in one read transaction. It first finishes committed imports, because students in unwritten chunks have no
// IDs that a restore note could name. If that fails, the backup holds the chunks, and the restored server writes them.
func (s *Service) snapshot(ctx context.Context, work func(store.Queries) error) error {
	current, err := s.DB.HasCurrentSchema(ctx)
	if err != nil {
		return err
	}
	if current { // this program mustn't write to a database that it hasn't migrated
		begun := false
		err := (&bulk.Service{DB: s.DB, Now: s.Now}).Read(ctx, func(q store.Queries) error {
			begun = true
			return work(q)
		})
		if begun || ctx.Err() != nil {
			return err
		}
		slog.Warn("the backup holds an import that couldn't be finished", "error", err)
	}
	return s.DB.Read(ctx, work)
}

func (s *Service) write(ctx context.Context, file io.Writer) (Summary, error) {
	summary := Summary{TakenAt: s.Now().UTC().Truncate(time.Second)}
	buffer := bufio.NewWriter(file)
	packed := gzip.NewWriter(buffer)
	lines := json.NewEncoder(packed)
	lines.SetEscapeHTML(false)
	err := s.snapshot(ctx, func(q store.Queries) error {
		schema, err := q.Schema(ctx)
		if err != nil {
			return err
		}
		tables, err := q.Tables(ctx)
		if err != nil {
			return err
		}
		header := Header{Format: format, Schema: schema, TakenAt: summary.TakenAt, Secret: s.Keys.Reveal(), DataDir: s.DataDir}
		if err := lines.Encode(header); err != nil {
			return err
		}
		for _, table := range tables {
			if err := lines.Encode(headingOf(table)); err != nil {
				return err
			}
			err := q.EachRow(ctx, table, func(row []any) error {
				summary.Rows++
				return lines.Encode(row)
			})
			if err != nil {
				return fmt.Errorf("table %s: %w", table.Name, err)
			}
		}
		return lines.Encode(heading{End: true, Rows: summary.Rows})
	})
	if err != nil {
		return summary, err
	}
	if err := packed.Close(); err != nil {
		return summary, err
	}
	return summary, buffer.Flush()
}
