// Package backup writes an installation to one file, and reads it back into either database. Start at Service.Take and File.Load.
//
// It also keeps restore notes: a log, mirrored in files outside the database, of every act that took access or data away.
// A restore repeats the acts that came after its backup, so that a deleted child stays deleted. See Reconciler.
//
// The file is gzip around lines of JSON, as docs/operating/backups.md describes. Released files must
// always stay readable, so a change of layout takes a new format number.
package backup

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"daka/services/storage/store"
)

const format = 1

// Header is a backup's first line.
type Header struct {
	Format  int       `json:"daka_backup"`
	Schema  int64     `json:"schema"`
	TakenAt time.Time `json:"taken_at"`
	Secret  string    `json:"secret"`
	DataDir string    `json:"data_dir,omitempty"` // the data folder, where a restore looks for restore notes
}

// heading is the line before a table's rows. The file's last line is a heading with only End and Rows.
type heading struct {
	Table   string   `json:"table,omitempty"`
	Columns []column `json:"columns,omitempty"`
	LastID  int64    `json:"last_id,omitempty"`
	End     bool     `json:"end,omitempty"`
	Rows    int64    `json:"rows,omitempty"`
}

type column struct {
	Name string           `json:"name"`
	Type store.ColumnType `json:"type"`
}

func headingOf(table store.Table) heading {
	h := heading{Table: table.Name, LastID: table.LastID}
	for _, c := range table.Columns {
		h.Columns = append(h.Columns, column(c))
	}
	return h
}

// Summary says what a backup holds.
type Summary struct {
	TakenAt time.Time
	Rows    int64
}

// errDamaged means that a file isn't a complete backup.
var errDamaged = errors.New("the backup is cut off or damaged")

func damaged(cause error) error { return fmt.Errorf("%w: %w", errDamaged, cause) }

func decodeRow(line []byte, columns []store.Column) ([]any, error) {
	cells := make([]json.RawMessage, 0, len(columns))
	if err := json.Unmarshal(line, &cells); err != nil {
		return nil, err
	}
	if len(cells) != len(columns) {
		return nil, fmt.Errorf("a row has %d values for %d columns", len(cells), len(columns))
	}
	row := make([]any, len(cells))
	for i, cell := range cells {
		var err error
		if row[i], err = decodeCell(cell, columns[i].Type); err != nil {
			return nil, fmt.Errorf("a value of %s isn't of type %s", columns[i].Name, columns[i].Type)
		}
	}
	return row, nil
}

func decodeCell(cell json.RawMessage, kind store.ColumnType) (any, error) {
	switch {
	case string(cell) == "null":
		return nil, nil
	case kind == store.IntegerColumn:
		return strconv.ParseInt(string(cell), 10, 64)
	case kind == store.BooleanColumn:
		return decodeAs[bool](cell)
	case kind == store.BytesColumn:
		return decodeAs[[]byte](cell)
	default:
		return decodeAs[string](cell)
	}
}

func decodeAs[T any](cell json.RawMessage) (value T, err error) {
	err = json.Unmarshal(cell, &value)
	return value, err
}
