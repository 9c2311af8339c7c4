package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/pressly/goose/v3"
)

// catalogue holds the queries with which a database describes itself.
type catalogue struct {
	tables    string
	parents   string // the tables that table $1 refers to
	counted   string // whether table $1 hands out ids
	lastID    string
	setLastID []string // each takes the table and, if it is the last, the id
}

var sqliteCatalogue = catalogue{
	tables:  `SELECT name FROM sqlite_schema WHERE type = 'table'`,
	parents: `SELECT "table" FROM pragma_foreign_key_list($1)`,
	counted: `SELECT count(*) > 0 FROM sqlite_schema WHERE name = $1 AND sql LIKE '%AUTOINCREMENT%'`,
	lastID:  `SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = $1`,
	setLastID: []string{
		`DELETE FROM sqlite_sequence WHERE name = $1`,
		`INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)`,
	},
}

var postgresCatalogue = catalogue{
	tables:    `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`,
	parents:   `SELECT confrelid::regclass::text FROM pg_constraint WHERE contype = 'f' AND conrelid = to_regclass($1)`,
	counted:   `SELECT count(*) > 0 FROM pg_attribute WHERE attrelid = to_regclass($1) AND attidentity <> ''`,
	lastID:    `SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence($1, 'id')::regclass), 0)`,
	setLastID: []string{`SELECT setval(pg_get_serial_sequence($1, 'id'), $2)`},
}

// ColumnType is what a column holds, in either database.
type ColumnType string

// The values of these types are int64, string, bool and []byte, or nil for NULL.
const (
	IntegerColumn ColumnType = "integer"
	TextColumn    ColumnType = "text"
	BooleanColumn ColumnType = "boolean"
	BytesColumn   ColumnType = "bytes"
)

var columnTypes = map[string]ColumnType{
	"INTEGER": IntegerColumn, "BIGINT": IntegerColumn, "INT4": IntegerColumn, "INT8": IntegerColumn,
	"TEXT": TextColumn, "BOOLEAN": BooleanColumn, "BOOL": BooleanColumn, "BYTEA": BytesColumn,
}

// Column is one column of a Table.
type Column struct {
	Name string
	Type ColumnType
}

// Table describes a table in the same way for both databases.
type Table struct {
	Name    string
	Columns []Column
	LastID  int64 // the highest id ever handed out, even if its row is gone
	counted bool
}

// Schema returns the number of the database's last migration, or 0 before the first.
// It refuses a schema that is newer than this program.
func (q Queries) Schema(ctx context.Context) (int64, error) {
	present, err := all(ctx, q, singleColumn[string], q.dialect.catalogue.tables)
	if err != nil || !slices.Contains(present, goose.DefaultTablename) {
		return 0, err
	}
	stored, err := one(ctx, q, singleColumn[int64], `SELECT coalesce(max(version_id), 0) FROM `+goose.DefaultTablename)
	if err != nil {
		return 0, err
	}
	return stored, q.dialect.knows("database", stored)
}

// HasCurrentSchema reports whether the database has had every migration of this program.
func (q Queries) HasCurrentSchema(ctx context.Context) (bool, error) {
	schema, err := q.Schema(ctx)
	if err != nil {
		return false, err
	}
	steps, err := q.dialect.steps()
	return err == nil && schema == steps[len(steps)-1].version, err
}

func (d *dialect) knows(holder string, schema int64) error {
	steps, err := d.steps()
	if err == nil && schema > steps[len(steps)-1].version {
		return errNewerSchema(holder, schema, steps[len(steps)-1].version)
	}
	return err
}

var madeTable = regexp.MustCompile(`(?:CREATE TABLE|RENAME TO) (\w+)`)

// tableNames lists the tables that the migrations made, in that order, but each after
// those that it refers to. Other programs' tables, such as an extension's, are left alone.
func (q Queries) tableNames(ctx context.Context) ([]string, error) {
	present, err := all(ctx, q, singleColumn[string], q.dialect.catalogue.tables)
	if err != nil {
		return nil, err
	}
	steps, err := q.dialect.steps()
	var names []string
	for _, step := range steps {
		for _, match := range madeTable.FindAllStringSubmatch(step.text, -1) {
			if name := match[1]; slices.Contains(present, name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return q.parentsFirst(ctx, names)
}

func (q Queries) parentsFirst(ctx context.Context, names []string) (ordered []string, err error) {
	var add func(name string) error
	add = func(name string) error {
		if slices.Contains(ordered, name) {
			return nil
		}
		parents, err := all(ctx, q, singleColumn[string], q.dialect.catalogue.parents, name)
		for _, other := range names { // so that both databases give one order
			if err == nil && other != name && slices.Contains(parents, other) {
				err = add(other)
			}
		}
		ordered = append(ordered, name)
		return err
	}
	for i := 0; i < len(names) && err == nil; i++ {
		err = add(names[i])
	}
	return ordered, err
}

// derivedTables are made anew from the others after a restore.
var derivedTables = []string{"seals", "sealings"}

// Tables describes every table that a backup holds, each after those that it refers to.
func (q Queries) Tables(ctx context.Context) ([]Table, error) {
	names, err := q.tableNames(ctx)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(derivedTables, name) })
	tables := make([]Table, len(names))
	for i, name := range names {
		if tables[i], err = q.describe(ctx, name); err != nil {
			return nil, fmt.Errorf("table %s: %w", name, err)
		}
	}
	return tables, nil
}

func (q Queries) describe(ctx context.Context, name string) (table Table, err error) {
	table.Name = name
	if table.counted, err = one(ctx, q, singleColumn[bool], q.dialect.catalogue.counted, name); err != nil {
		return table, err
	}
	if table.counted {
		if table.LastID, err = one(ctx, q, singleColumn[int64], q.dialect.catalogue.lastID, name); err != nil {
			return table, err
		}
	}
	rows, err := q.conn.QueryContext(ctx, `SELECT * FROM `+name+` LIMIT 0`)
	if err != nil {
		return table, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	for _, column := range columns {
		kind, known := columnTypes[column.DatabaseTypeName()]
		if !known {
			return table, fmt.Errorf("a backup can't hold %s, which is %s", column.Name(), column.DatabaseTypeName())
		}
		table.Columns = append(table.Columns, Column{Name: column.Name(), Type: kind})
	}
	return table, errors.Join(err, rows.Err())
}

// EachRow streams a table's rows. Visit must not keep the slice.
func (q Queries) EachRow(ctx context.Context, table Table, visit func([]any) error) error {
	cells := func(row *[]any) []any {
		*row = make([]any, len(table.Columns))
		targets := make([]any, len(*row))
		for i := range targets {
			targets[i] = &(*row)[i]
		}
		return targets
	}
	return each(ctx, q, cells, func(row []any) error {
		for i, cell := range row {
			// SQLite has no booleans, and its driver gives no bytes as nil ones.
			if number, ok := cell.(int64); ok && table.Columns[i].Type == BooleanColumn {
				row[i] = number != 0
			} else if bytes, ok := cell.([]byte); ok && bytes == nil {
				row[i] = []byte{}
			}
		}
		return visit(row)
	}, `SELECT * FROM `+table.Name)
}
