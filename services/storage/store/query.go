package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"daka/services/domain/model"
)

// Queries reads from a database or from a transaction.
type Queries struct {
	conn       connection
	dialect    *dialect
	statements *sync.Map // query text to *sql.Stmt; nil to keep none
}

type connection interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
}

// InTransaction reports whether the queries share one connection, and so must not run concurrently.
func (q Queries) InTransaction() bool {
	_, pool := q.conn.(*sql.DB)
	return !pool
}

func (q Queries) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement, ok := q.statements.Load(query); ok {
		return statement.(*sql.Stmt), nil
	}
	statement, err := q.conn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	kept, raced := q.statements.LoadOrStore(query, statement)
	if raced {
		err = statement.Close()
	}
	return kept.(*sql.Stmt), err
}

// unprepared returns queries that cache no statement. Use it when a request shapes the SQL text, since the cache never evicts.
func (q Queries) unprepared() Queries {
	q.statements = nil
	return q
}

func (q Queries) rows(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	if !q.dialect.prepares || q.statements == nil {
		rows, err := q.conn.QueryContext(ctx, query, args...)
		return rows, inQuery(query, err)
	}
	statement, err := q.prepared(ctx, query)
	if err != nil {
		return nil, inQuery(query, err)
	}
	rows, err := statement.QueryContext(ctx, args...)
	return rows, inQuery(query, err)
}

func (tx *Tx) run(ctx context.Context, query string, args []any) (sql.Result, error) {
	if !tx.dialect.prepares {
		return tx.conn.ExecContext(ctx, query, args...)
	}
	statement, err := tx.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (tx *Tx) exec(ctx context.Context, query string, args ...any) error {
	_, err := tx.run(ctx, query, args)
	return inQuery(query, err)
}

// affects runs a statement and reports whether it changed any row.
func (tx *Tx) affects(ctx context.Context, query string, args ...any) (bool, error) {
	result, err := tx.run(ctx, query, args)
	if err != nil {
		return false, inQuery(query, err)
	}
	count, err := result.RowsAffected()
	return count > 0, inQuery(query, err)
}

// insertID runs an INSERT … RETURNING id. It returns ErrDuplicate if ON CONFLICT DO NOTHING skipped the row.
func (tx *Tx) insertID(ctx context.Context, query string, args ...any) (int64, error) {
	id, err := one(ctx, tx.Queries, singleColumn[int64], query, args...)
	if errors.Is(err, ErrNotFound) {
		return 0, inQuery(query, ErrDuplicate)
	}
	return id, err
}

// fields returns pointers to the parts of a value, in the order of a query's columns.
type fields[T any] func(value *T) []any

func singleColumn[T any](value *T) []any { return []any{value} }

// integer scans an integer column without database/sql's reflection and text conversion, which would take a third of a rebuild's time.
type integer[T ~int | ~int64] struct{ to *T }

func intColumn[T ~int | ~int64](to *T) any { return integer[T]{to: to} }

func intPair(pair *[2]int64) []any { return []any{intColumn(&pair[0]), intColumn(&pair[1])} }

// Scan implements sql.Scanner.
func (i integer[T]) Scan(value any) error {
	number, ok := value.(int64)
	if !ok {
		return fmt.Errorf("a %T isn't a whole number", value)
	}
	*i.to = T(number)
	return nil
}

// each runs a query, and calls visit for each row. An error from visit ends the query, and is returned unchanged.
func each[T any](ctx context.Context, q Queries, of fields[T], visit func(T) error, query string, args ...any) error {
	rows, err := q.rows(ctx, query, args)
	if err != nil {
		return err
	}
	defer rows.Close()
	var value T
	targets := of(&value)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return inQuery(query, err)
		}
		if err := visit(value); err != nil {
			return err
		}
	}
	return inQuery(query, rows.Err())
}

// all returns all rows of a query.
func all[T any](ctx context.Context, q Queries, of fields[T], query string, args ...any) ([]T, error) {
	var values []T
	err := each(ctx, q, of, func(value T) error {
		values = append(values, value)
		return nil
	}, query, args...)
	return values, err
}

// paged returns the rows of a query that is limited by model.PageBounds, as the page with that number.
func paged[T any](ctx context.Context, q Queries, page int, of fields[T], query string, args ...any) (model.Paged[T], error) {
	rows, err := all(ctx, q, of, query, args...)
	if err != nil {
		return model.Paged[T]{}, err
	}
	return model.NewPaged(rows, page), nil
}

// groupSorted groups rows by a key, by which they must be sorted.
func groupSorted[T any](rows []T, key func(T) int64) map[int64][]T {
	byKey := map[int64][]T{}
	for start, end := 0, 1; start < len(rows); end++ {
		if end == len(rows) || key(rows[end]) != key(rows[start]) {
			byKey[key(rows[start])] = rows[start:end:end]
			start = end
		}
	}
	return byKey
}

// one returns the first row of a query, or ErrNotFound.
func one[T any](ctx context.Context, q Queries, of fields[T], query string, args ...any) (T, error) {
	var none T
	values, err := all(ctx, q, of, query, args...)
	if err != nil {
		return none, err
	}
	if len(values) == 0 {
		return none, inQuery(query, ErrNotFound)
	}
	return values[0], nil
}

// insertAll inserts one row for each item. Insert is the statement up to VALUES.
// It sends several rows per statement, which makes check-ins on SQLite about 10% faster.
func insertAll[T any](ctx context.Context, tx *Tx, insert string, items []T, values func(T) []any) error {
	return insertAllOr(ctx, tx, insert, "", items, values)
}

// insertAllOr is insertAll with an ON CONFLICT clause.
func insertAllOr[T any](ctx context.Context, tx *Tx, insert, onConflict string, items []T, values func(T) []any) error {
	var query string
	var args []any
	previous := 0
	for batch := range slices.Chunk(items, tx.dialect.insertRows) {
		args = args[:0]
		for _, item := range batch {
			args = append(args, values(item)...)
		}
		if len(batch) != previous {
			query = insert + " VALUES " + tx.dialect.tuples(len(batch), len(args)/len(batch)) + onConflict
			previous = len(batch)
		}
		if err := tx.exec(ctx, query, args...); err != nil {
			return err
		}
	}
	return nil
}

// placeholders returns "($1, $2), ($3, $4)" for 2 rows and 2 columns.
func placeholders(rows, columns int) string {
	tuples, names := make([]string, rows), make([]string, columns)
	for row := range tuples {
		for column := range names {
			names[column] = "$" + strconv.Itoa(row*columns+column+1)
		}
		tuples[row] = "(" + strings.Join(names, ", ") + ")"
	}
	return strings.Join(tuples, ", ")
}

// execEach runs statements that take the same arguments, and stops at the first failure.
func (tx *Tx) execEach(ctx context.Context, args []any, statements ...string) error {
	for _, statement := range statements {
		if err := tx.exec(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}
