package backup

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/gzip"

	"daka/services/storage/store"
)

const (
	maxLineBytes = 128 << 20
	batchRows    = 1000
	batchBytes   = 4 << 20
)

// File is a backup that is being read, once, from start to end.
type File struct {
	Header
	file  *os.File
	lines *bufio.Scanner
	rows  int64

	hasNotes bool // its schema has restore notes; known after Load
}

// Open reads a backup's header.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{file: file}
	if err := f.readHeader(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return f, nil
}

func (f *File) readHeader() error {
	errNotBackup := errors.New("this isn't a Daka backup, or its start is damaged")
	unpacked, err := gzip.NewReader(f.file)
	if err != nil {
		return errNotBackup
	}
	f.lines = bufio.NewScanner(unpacked)
	f.lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	if !f.lines.Scan() || json.Unmarshal(f.lines.Bytes(), &f.Header) != nil || f.Format < 1 || f.Schema < 1 {
		return errNotBackup
	}
	if f.Format > format {
		return fmt.Errorf("the backup has format %d, but this program knows only up to %d: run a newer daka", f.Format, format)
	}
	return nil
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }

// Explain reads the rest of the file. If the file is damaged, it returns that error in place of err, which may be only a symptom.
func (f *File) Explain(err error) error {
	for f.lines.Scan() {
		// gzip's checksum comes last.
		continue
	}
	if f.lines.Err() != nil {
		return damaged(f.lines.Err())
	}
	return err
}

// Load passes every row to the loader. It succeeds only if the file is complete and undamaged.
func (f *File) Load(ctx context.Context, loader *store.Loader) (Summary, error) {
	line, err := f.next()
	if err != nil {
		return Summary{}, err
	}
	for _, table := range loader.Tables {
		f.hasNotes = f.hasNotes || table.Name == store.RestoreNotesTable
		var h heading
		if json.Unmarshal(line, &h) != nil || h.Table != table.Name || !slices.Equal(h.Columns, headingOf(table).Columns) {
			return Summary{}, damaged(fmt.Errorf("table %s is missing, or isn't as in schema %d", table.Name, f.Schema))
		}
		if line, err = f.loadRows(ctx, loader, table); err != nil {
			return Summary{}, fmt.Errorf("table %s: %w", table.Name, err)
		}
		if err := loader.Finish(ctx, table, h.LastID); err != nil {
			return Summary{}, err
		}
	}
	var last heading
	if json.Unmarshal(line, &last) != nil || !last.End || last.Rows != f.rows || f.lines.Scan() {
		return Summary{}, damaged(errors.New("its end doesn't match its rows"))
	}
	return Summary{TakenAt: f.TakenAt, Rows: f.rows}, f.Explain(nil)
}

func (f *File) next() ([]byte, error) {
	if f.lines.Scan() {
		return f.lines.Bytes(), nil
	}
	if err := f.lines.Err(); err != nil {
		return nil, damaged(err)
	}
	return nil, damaged(io.ErrUnexpectedEOF)
}

// loadRows loads one table's rows in batches, and returns the line after the last row.
func (f *File) loadRows(ctx context.Context, loader *store.Loader, table store.Table) ([]byte, error) {
	var batch [][]any
	for size := 0; ; {
		line, err := f.next()
		if err != nil {
			return nil, err
		}
		if !bytes.HasPrefix(line, []byte("[")) {
			return line, loader.Add(ctx, table, batch)
		}
		row, err := decodeRow(line, table.Columns)
		if err != nil {
			return nil, damaged(err)
		}
		f.rows++
		batch = append(batch, row)
		size += len(line)
		if len(batch) == batchRows || size >= batchBytes {
			if err := loader.Add(ctx, table, batch); err != nil {
				return nil, err
			}
			batch, size = batch[:0], 0
		}
	}
}
