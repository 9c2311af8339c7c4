package backup

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/gzip"

	"daka/services/secret"
	"daka/services/store"
)

const draftSuffix = ".partial"

// Service takes backups.
type Service struct {
	DB             *store.DB
	Keys           *secret.Keys
	InstallationID string
	Now            func() time.Time

	plan Plan
}

// Take writes a backup to path, which appears whole or not at all, and only its owner can read.
// It replaces an earlier backup, but nothing else.
func (s *Service) Take(ctx context.Context, path string) (Summary, error) {
	if err := mayReplace(path); err != nil {
		return Summary{}, err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+draftSuffix)
	if err != nil {
		return Summary{}, err
	}
	defer os.Remove(draft.Name())
	summary, err := s.write(ctx, draft)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return Summary{}, err
	}
	return summary, Publish(draft.Name(), path)
}

// Publish renames a finished draft, so that the new name survives a power cut.
func Publish(draft, path string) error {
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		defer folder.Close()
		_ = folder.Sync() // Windows and some network file systems can't
	}
	return nil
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

// write needn't wait for imports: their unwritten chunks are rows too, and the restored server finishes them.
func (s *Service) write(ctx context.Context, file io.Writer) (Summary, error) {
	summary := Summary{TakenAt: s.Now().UTC().Truncate(time.Second)}
	buffer := bufio.NewWriter(file)
	packed := gzip.NewWriter(buffer)
	lines := json.NewEncoder(packed)
	lines.SetEscapeHTML(false)
	err := s.DB.Snapshot(ctx, func(q store.Queries) error {
		schema, err := q.Schema(ctx)
		if err != nil {
			return err
		}
		tables, err := q.Tables(ctx)
		if err != nil {
			return err
		}
		if err := lines.Encode(Header{format, schema, summary.TakenAt, s.Keys.Reveal()}); err != nil {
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
	return summary, errors.Join(packed.Close(), buffer.Flush())
}
