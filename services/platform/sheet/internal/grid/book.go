// Package grid gathers the cells that a format's reader finds into rows of text, within the limits of a file.
package grid

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"daka/services/platform/sheet/internal/numfmt"
	"daka/services/platform/sheet/internal/xmlscan"
)

// Sheet is one grid. Its rows are in order, and none is blank or ends in a blank.
type Sheet struct {
	Name   string
	Hidden bool
	Rows   []Row
}

// Row is one line of a sheet.
type Row struct {
	Number int
	Cells  []string
}

// UnnamedSheet is the name of a workbook's sheet that states none. Only a text file's sheet goes without.
const UnnamedSheet = "Sheet1"

// Book takes a file's sheets one after another. After an error it takes nothing more.
type Book struct {
	From1904 bool // as some workbooks from a Mac count days
	Decoding Decoding

	ctx  context.Context
	err  error
	used usage

	sheets   []Sheet
	row      Row // the one being filled
	unsorted bool
	merges   []merge

	texts   texts
	formats map[string]*numfmt.Format // by code
	defined map[int]*numfmt.Format    // by id
	styles  []*numfmt.Format

	// These are kept from one use to the next, since garbage would double the memory that a file takes.
	scanner      xmlscan.Scanner
	typed, shown []byte
}

type merge struct{ row, lastRow, column int }

// New returns a book that fails when the context ends.
func New(ctx context.Context) *Book {
	return &Book{ctx: ctx, formats: map[string]*numfmt.Format{}, defined: map[int]*numfmt.Format{}}
}

// Err returns the first error. Readers ask often, and stop at one.
func (b *Book) Err() error {
	if b.err == nil {
		b.err = b.ctx.Err()
	}
	return b.err
}

// Fail records an error, unless it is nil or the book has failed already.
func (b *Book) Fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// StartSheet ends the sheet before, if any.
func (b *Book) StartSheet(name string, hidden bool) {
	const longestName = 255
	b.endSheet()
	b.CheckSheetCount(len(b.sheets) + 1)
	name = b.Keep(bytes.ToValidUTF8([]byte(name[:min(len(name), longestName)]), nil))
	b.sheets = append(b.sheets, Sheet{Name: name, Hidden: hidden})
}

// HideSheet marks the current sheet as hidden.
func (b *Book) HideSheet() { b.sheet().Hidden = true }

// Sheets ends the last sheet, and returns all.
func (b *Book) Sheets() ([]Sheet, error) {
	if b.endSheet(); b.Err() != nil {
		return nil, b.err
	}
	return b.sheets, nil
}

// Merge gives the first cell of a merged range to the rows below it, other than blank ones.
func (b *Book) Merge(first Cell, lastRow int) {
	if lastRow > first.Row && first.Column >= 0 && b.Reserve(mergeBytes) {
		b.merges = appendDoubling(b.merges, merge{row: first.Row, lastRow: lastRow, column: first.Column})
	}
}

func (b *Book) sheet() *Sheet { return &b.sheets[len(b.sheets)-1] }

func (b *Book) place(at Cell, text string) {
	if at.Row != b.row.Number {
		b.endRow()
		b.row.Number = at.Row
	}
	for len(b.row.Cells) <= at.Column {
		b.row.Cells = append(b.row.Cells, "")
	}
	b.row.Cells[at.Column] = text
}

func (b *Book) endRow() {
	if len(b.row.Cells) > 0 && b.countRow() && b.countCells(len(b.row.Cells)) {
		sheet := b.sheet()
		b.unsorted = b.unsorted || len(sheet.Rows) > 0 && sheet.Rows[len(sheet.Rows)-1].Number >= b.row.Number
		sheet.Rows = appendDoubling(sheet.Rows, Row{Number: b.row.Number, Cells: slices.Clone(b.row.Cells)})
	}
	b.row.Cells = b.row.Cells[:0]
}

func (b *Book) endSheet() {
	if b.endRow(); b.unsorted && b.err == nil {
		b.sortRows()
	}
	for _, m := range b.merges {
		b.fillDown(m)
	}
	b.unsorted, b.merges = false, b.merges[:0]
}

// sortRows also joins the pieces of rows whose cells didn't come together.
func (b *Book) sortRows() {
	pieces := b.sheet().Rows
	slices.SortStableFunc(pieces, func(a, b Row) int { return cmp.Compare(a.Number, b.Number) })
	rows := pieces[:1]
	for _, piece := range pieces[1:] {
		last := &rows[len(rows)-1]
		if piece.Number != last.Number {
			rows = append(rows, piece)
			continue
		}
		for column, text := range piece.Cells {
			if text != "" {
				b.overwrite(last, column, text)
			}
		}
	}
	b.sheet().Rows = rows
}

func (b *Book) fillDown(m merge) {
	rows := b.sheet().Rows
	top, found := slices.BinarySearchFunc(rows, m.row, func(row Row, number int) int { return cmp.Compare(row.Number, number) })
	if !found || m.column >= len(rows[top].Cells) || rows[top].Cells[m.column] == "" {
		return
	}
	text := rows[top].Cells[m.column]
	for i := top + 1; i < len(rows) && rows[i].Number <= m.lastRow && b.countShown(len(text)); i++ {
		b.overwrite(&rows[i], m.column, text)
	}
}

func (b *Book) overwrite(row *Row, column int, text string) {
	if missing := column + 1 - len(row.Cells); missing > 0 {
		// A longer row is a new one, and the old one stays until it is collected.
		if !b.countCells(missing) || column >= cap(row.Cells) && !b.Reserve(len(row.Cells)*cellBytes) {
			return
		}
		row.Cells = append(row.Cells, make([]string, missing)...)
	}
	row.Cells[column] = text
}

// appendDoubling leaves less garbage than append, which grows a long slice by quarters.
func appendDoubling[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, max(4, 2*len(list))), list...)
	}
	return append(list, item)
}
