package store

import (
	"fmt"
	"slices"
	"strings"
)

// queryError says which statement failed. It never holds the statement's arguments, which may be children's names.
// Its text is built only on demand, since ErrNotFound is often an expected answer.
type queryError struct {
	query string
	err   error
}

// inQuery wraps err with the statement that caused it. It returns nil for nil.
func inQuery(query string, err error) error {
	if err == nil {
		return nil
	}
	return &queryError{query: query, err: err}
}

// Error shortens a long statement to its first and last words. Many statements share their columns, and differ only in their WHERE.
func (e *queryError) Error() string {
	const first, last = 6, 12
	words := strings.Fields(e.query)
	if len(words) > first+last {
		words = slices.Replace(words, first, len(words)-last, "…")
	}
	return fmt.Sprintf("query [%s]: %v", strings.Join(words, " "), e.err)
}

func (e *queryError) Unwrap() error { return e.err }
