package model

// PageSize is how many rows a page of a staff list holds.
const PageSize = 50

// Paged is one page of a list.
type Paged[T any] struct {
	Items  []T
	Number int  // the page's number, from 1
	More   bool // whether another page follows
}

// PageBounds returns a query's LIMIT and OFFSET. The extra row tells whether a page follows.
func PageBounds(number int) (limit, offset int) { return PageSize + 1, (number - 1) * PageSize }

// NewPaged makes a page of the rows that PageBounds chose.
func NewPaged[T any](rows []T, number int) Paged[T] {
	return Paged[T]{Items: rows[:min(len(rows), PageSize)], Number: number, More: len(rows) > PageSize}
}

// PageOf returns one page of a list that is in memory.
func PageOf[T any](items []T, number int) Paged[T] {
	_, offset := PageBounds(number)
	return NewPaged(items[min(offset, len(items)):], number)
}
