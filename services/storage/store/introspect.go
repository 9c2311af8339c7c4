package store

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/pressly/goose/v3"
)

// schemaQueries holds the queries with which a database describes itself.
type schemaQueries struct {
	tables       string
	parents      string   // the tables that table $1 refers to
	generatesIDs string   // whether table $1 generates IDs
	lastID       string   // the highest ID that table $1 has generated
	setLastID    []string // statements that take the table as $1; the last also takes the ID as $2
}

var sqliteSchemaQueries = schemaQueries{
	tables:       `SELECT name FROM sqlite_schema WHERE type = 'table'`,
	parents:      `SELECT "table" FROM pragma_foreign_key_list($1)`,
	generatesIDs: `SELECT count(*) > 0 FROM sqlite_schema WHERE name = $1 AND sql LIKE '%AUTOINCREMENT%'`,
	lastID:       `SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = $1`,
	setLastID: []string{
		`DELETE FROM sqlite_sequence WHERE name = $1`,
		`INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)`,
	},
}

var postgresSchemaQueries = schemaQueries{
	tables:       `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`,
	parents:      `SELECT confrelid::regclass::text FROM pg_constraint WHERE contype = 'f' AND conrelid = to_regclass($1)`,
	generatesIDs: `SELECT count(*) > 0 FROM pg_attribute WHERE attrelid = to_regclass($1) AND attidentity <> ''`,
	lastID:       `SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence($1, 'id')::regclass), 0)`,
	setLastID:    []string{`SELECT setval(pg_get_serial_sequence($1, 'id'), $2)`},
}

// ColumnType is what a column holds, in either database.
type ColumnType string

// The column types. Their Go values are int64, string, bool and []byte, or nil for NULL.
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
	Name         string
	Columns      []Column
	LastID       int64 // the highest id ever handed out, even if its row is gone
	generatesIDs bool  // whether the table generates IDs
}

// Schema returns the number of the database's last migration, or 0 before the first.
// It refuses a schema that is newer than this program.
func (q Queries) Schema(ctx context.Context) (int64, error) {
	present, err := all(ctx, q, singleColumn[string], q.dialect.describe.tables)
	if err != nil {
		return 0, err
	}
	if !slices.Contains(present, goose.DefaultTablename) {
		return 0, nil
	}
	stored, err := one(ctx, q, singleColumn[int64], `SELECT coalesce(max(version_id), 0) FROM `+goose.DefaultTablename)
	if err != nil {
		return 0, err
	}
	return stored, q.dialect.checkSchema("database", stored)
}

// HasCurrentSchema reports whether the database has had every migration of this program.
func (q Queries) HasCurrentSchema(ctx context.Context) (bool, error) {
	schema, err := q.Schema(ctx)
	if err != nil {
		return false, err
	}
	steps, err := q.dialect.steps()
	if err != nil {
		return false, err
	}
	return schema == steps[len(steps)-1].version, nil
}

// checkSchema refuses a schema that is newer than this program. Holder names what has the schema, for the error.
func (d *dialect) checkSchema(holder string, schema int64) error {
	steps, err := d.steps()
	if err != nil {
		return err
	}
	if latest := steps[len(steps)-1].version; schema > latest {
		return errNewerSchema(holder, schema, latest)
	}
	return nil
}

var createTablePattern = regexp.MustCompile(`(?:CREATE TABLE|RENAME TO) (\w+)`)

// tableNames lists the tables that the migrations made, in that order, but each after
// those that it refers to. Other programs' tables, such as an extension's, are left alone.
func (q Queries) tableNames(ctx context.Context) ([]string, error) {
	present, err := all(ctx, q, singleColumn[string], q.dialect.describe.tables)
	if err != nil {
		return nil, err
	}
	steps, err := q.dialect.steps()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, step := range steps {
		for _, match := range createTablePattern.FindAllStringSubmatch(step.text, -1) {
			if name := match[1]; slices.Contains(present, name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return q.parentsFirst(ctx, names)
}

// parentsFirst sorts tables so that each comes after the tables that it refers to.
func (q Queries) parentsFirst(ctx context.Context, names []string) ([]string, error) {
	var ordered []string
	var add func(name string) error
	add = func(name string) error {
		if slices.Contains(ordered, name) {
			return nil
		}
		parents, err := all(ctx, q, singleColumn[string], q.dialect.describe.parents, name)
		if err != nil {
			return err
		}
		for _, other := range names { // not parents, so that both databases give the same order
			if other == name || !slices.Contains(parents, other) {
				continue
			}
			if err := add(other); err != nil {
				return err
			}
		}
		ordered = append(ordered, name)
		return nil
	}
	for _, name := range names {
		if err := add(name); err != nil {
			return nil, err
		}
	}
	return ordered, nil
}

// derivedTables belong to the boards and to the index of questions. Backups leave them out, since both are built again after a restore.
var derivedTables = []string{"seals", "sealings", "held_classes", "indexed_questions", "indexed_tasks"}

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
	if table.generatesIDs, err = one(ctx, q, singleColumn[bool], q.dialect.describe.generatesIDs, name); err != nil {
		return table, err
	}
	if table.generatesIDs {
		if table.LastID, err = one(ctx, q, singleColumn[int64], q.dialect.describe.lastID, name); err != nil {
			return table, err
		}
	}
	rows, err := q.unprepared().rows(ctx, `SELECT * FROM `+name+` LIMIT 0`, nil)
	if err != nil {
		return table, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return table, err
	}
	for _, column := range columns {
		kind, known := columnTypes[column.DatabaseTypeName()]
		if !known {
			return table, fmt.Errorf("a backup can't hold %s, which is %s", column.Name(), column.DatabaseTypeName())
		}
		table.Columns = append(table.Columns, Column{Name: column.Name(), Type: kind})
	}
	return table, rows.Err()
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
			// SQLite has no booleans, and its driver returns an empty blob as a nil slice.
			if number, ok := cell.(int64); ok && table.Columns[i].Type == BooleanColumn {
				row[i] = number != 0
			} else if bytes, ok := cell.([]byte); ok && bytes == nil {
				row[i] = []byte{}
			}
		}
		return visit(row)
	}, `SELECT * FROM `+table.Name)
}
