package webpage

import "daka/services/platform/sheet/internal/grid"

// maxDepth is far more tables within tables than a page's design needs.
const maxDepth = 32

// layout finds the places of cells. A table within a cell begins at that cell, and makes it as large as it needs.
type layout struct {
	book   *grid.Book
	tables [maxDepth + 1]table // the first is the page itself
	depth  int
}

// table counts rows from 1 and columns from 0, as the sheet does.
type table struct {
	left          int // its first column
	right, bottom int // the column after its last, and its last row
	row           int // the open row, or 0
	column        int // the open cell's
	nextColumn    int
	inCell        bool
	cellFilledTo  int    // the last row that the open cell's content takes
	spans         []span // of the latest cell in each column, from left
}

// span is the rows that a cell asks for. It gets those that its group of rows has.
type span struct{ first, last int32 }

func (l *layout) table() *table { return &l.tables[l.depth] }

func (l *layout) inCell() bool { return l.table().inCell }

func (l *layout) row() int { return l.table().row }

// openTable reports false if there are too many open.
func (l *layout) openTable() bool {
	if !l.inCell() {
		l.closeTable() // as a browser does
	}
	if l.depth == maxDepth {
		return false
	}
	first := l.table().nextPlace()
	l.depth++
	*l.table() = table{left: first.Column, right: first.Column, bottom: first.Row - 1, spans: l.table().spans[:0]}
	return true
}

func (l *layout) closeTable() {
	if l.depth == 0 {
		return
	}
	l.closeGroup()
	inner := l.table()
	l.depth--
	outer := l.table()
	outer.cellFilledTo, outer.bottom = inner.bottom, max(outer.bottom, inner.bottom)
	outer.nextColumn, outer.right = max(outer.nextColumn, inner.right), max(outer.right, inner.right)
}

func (l *layout) openRow() {
	t := l.table()
	t.bottom++
	t.row, t.nextColumn, t.inCell = t.bottom, t.left, false
}

func (l *layout) closeRow() { l.table().row, l.table().inCell = 0, false }

// closeGroup ends a caption, a head, a body or a foot, beyond which no cell reaches.
func (l *layout) closeGroup() {
	l.closeRow()
	for column := l.table().left; column < l.table().left+len(l.table().spans); column++ {
		l.replaceSpan(column, span{})
	}
}

// closeAll ends what a page leaves open.
func (l *layout) closeAll() {
	for l.depth > 0 {
		l.closeTable()
	}
	l.closeGroup()
}

func (l *layout) replaceSpan(column int, next span) {
	t := l.table()
	if ended := t.spanAt(column); ended.last > ended.first {
		l.book.Merge(grid.Cell{Row: int(ended.first), Column: column}, min(int(ended.last), t.bottom))
	}
	for len(t.spans) <= column-t.left {
		t.spans = append(t.spans, span{})
	}
	t.spans[column-t.left] = next
}

func (t *table) spanAt(column int) span {
	if column-t.left >= len(t.spans) {
		return span{}
	}
	return t.spans[column-t.left]
}

func (l *layout) openCell(columns, rows int) {
	t := l.table()
	if t.row == 0 {
		l.openRow()
	}
	for int(t.spanAt(t.nextColumn).last) >= t.row {
		t.nextColumn++
	}
	t.column, t.nextColumn = t.nextColumn, min(t.nextColumn+columns, grid.MaxColumns)
	taken := span{first: int32(t.row), last: int32(t.row + rows - 1)}
	for column := t.column; column < t.nextColumn; column++ {
		l.replaceSpan(column, taken)
		taken.first = taken.last // the other columns are covered, but have nothing to fill downwards
	}
	t.inCell, t.cellFilledTo, t.right = true, t.row-1, max(t.right, t.nextColumn)
}

func (l *layout) closeCell() { l.table().inCell = false }

// placeText takes the next place in the open cell, or else a row of its own.
func (l *layout) placeText() grid.Cell {
	t := l.table()
	at := t.nextPlace()
	t.cellFilledTo, t.bottom = at.Row, max(t.bottom, at.Row)
	return at
}

func (t *table) nextPlace() grid.Cell {
	if t.inCell {
		return grid.Cell{Row: t.cellFilledTo + 1, Column: t.column}
	}
	return grid.Cell{Row: t.bottom + 1, Column: t.left}
}
