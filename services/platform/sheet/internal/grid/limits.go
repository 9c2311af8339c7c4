package grid

import (
	"fmt"

	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/numfmt"
)

// The limits of a file, whatever its format.
const (
	MaxRows    = 1_000_000
	MaxColumns = 1024

	spareRows = 100 // titles, headers and footers don't count against MaxRows
	maxSheets = 10_000
	// maxCells includes the blanks before a row's last value, since they take memory too.
	maxCells = 12_000_000
	// maxCharacters is Excel's own limit for a cell.
	maxCharacters = 32_767
	// maxShownBytes bounds the work of those who use the cells: a text that is held once may be shown a million times.
	maxShownBytes = 192 << 20
	maxHeldBytes  = 288 << 20
	// maxMarks bounds the work on XML by its tags and entities. A million rows of ten texts can have 90 million.
	maxMarks = 100_000_000
	// maxFormatSteps bounds the work on numbers, whose digits and formats may be long and yet show little.
	maxFormatSteps = 30 * maxCells
)

// What things take in memory, with the room that their lists leave for growth.
const (
	cellBytes       = 16
	rowBytes        = 64
	mergeBytes      = 96
	entryBytes      = 128 // of a map
	parseErrorBytes = 128 // garbage, until it is collected
)

type usage struct{ rows, cells, values, formatSteps, marks, shownBytes, heldBytes int }

// Damaged is the error for a file that breaks its format's rules.
func Damaged(cause error) error {
	return fmt.Errorf("%w: %w", problem.New(problem.Invalid, "damaged_workbook"), cause)
}

// TooManyRows is the error for a file of more than MaxRows.
func TooManyRows() error { return problem.New(problem.TooLarge, "too_many_rows", "Max", MaxRows) }

// TooManyColumns is the problem of a row with a value beyond MaxColumns.
func TooManyColumns() *problem.Problem {
	return problem.New(problem.TooLarge, "too_many_columns", "Max", MaxColumns)
}

// LongCell is the problem of a text that no cell can hold.
func LongCell() *problem.Problem {
	return problem.New(problem.TooLarge, "cell_too_large", "Max", maxCharacters)
}

// TooMuch is the error for a file that would take too much memory or work.
func TooMuch() error { return problem.New(problem.TooLarge, "too_much_content") }

// FailLongCell refuses the file for a long cell in the current sheet. The row is 0 if it isn't known.
func (b *Book) FailLongCell(row int) {
	fault := LongCell()
	if row > 0 && len(b.sheets) > 0 {
		fault = fault.At(b.sheet().Name, row)
	}
	b.Fail(fault)
}

// CheckSheetCount refuses a file that lists too many sheets.
func (b *Book) CheckSheetCount(count int) {
	if count > maxSheets {
		b.Fail(problem.New(problem.TooLarge, "too_many_sheets", "Max", maxSheets))
	}
}

// Reserve counts memory that the file makes its reader hold. Like the other counts, it reports whether to go on.
func (b *Book) Reserve(bytes int) bool { return b.count(&b.used.heldBytes, bytes, maxHeldBytes) }

// ReserveEntry is Reserve for an entry of a map, with the length of its texts.
func (b *Book) ReserveEntry(textBytes int) bool { return b.Reserve(entryBytes + textBytes) }

func (b *Book) countShown(bytes int) bool {
	return b.count(&b.used.shownBytes, bytes, maxShownBytes)
}

func (b *Book) count(used *int, amount, limit int) bool {
	if *used += amount; *used > limit && b.err == nil {
		b.err = TooMuch()
	}
	return b.err == nil
}

// countValue bounds the work on values that never become a cell, such as those that replace each other.
func (b *Book) countValue(format numfmt.Format) bool {
	return b.count(&b.used.values, 1, maxCells) && b.count(&b.used.formatSteps, format.Steps(), maxFormatSteps)
}

func (b *Book) countRow() bool {
	if b.used.rows++; b.used.rows > MaxRows+spareRows {
		b.Fail(TooManyRows())
	}
	return b.Reserve(rowBytes)
}

func (b *Book) countCells(count int) bool {
	if b.used.cells += count; b.used.cells > maxCells {
		b.Fail(problem.New(problem.TooLarge, "too_many_cells", "Max", maxCells))
	}
	return b.Reserve(count * cellBytes)
}
