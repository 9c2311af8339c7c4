package biff

import (
	"cmp"
	"math"

	"daka/services/platform/sheet/internal/grid"
)

var errorTexts = map[byte]string{
	0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!",
}

// readSheet reads to the end of a sheet whose first record has been read.
func (w *workbook) readSheet() {
	var awaited *grid.Cell // a formula's cell, whose text follows in a record of its own
	var formulaCell grid.Cell
	for depth := 1; depth > 0 && w.next(); {
		switch {
		case w.id == beginRecord: // a chart, which has cells of its own
			depth++
		case w.id == endRecord:
			depth--
		case depth > 1:
		case w.id == formulaRecord:
			w.giveUpOn(awaited)
			if formulaCell, awaited = w.cell(), nil; !w.readResult(formulaCell) {
				awaited = &formulaCell
			}
		case w.id == formulaTextRecord && awaited != nil:
			w.book.PutText(*awaited, w.text(w.uint16()))
			awaited = nil
		default:
			w.readCells()
		}
	}
	w.giveUpOn(awaited)
}

func (w *workbook) giveUpOn(awaited *grid.Cell) {
	if awaited != nil {
		w.book.Put(*awaited, grid.Uncalculated)
	}
}

func (w *workbook) readCells() {
	switch w.id {
	case sharedTextRecord:
		w.book.PutShared(w.cell(), int(w.uint32()))
	case textRecord, richTextRecord:
		w.book.PutText(w.cell(), w.text(w.uint16()))
	case numberRecord:
		w.book.PutNumber(w.cell(), w.float64())
	case packedRecord, packedRunRecord:
		w.readPackedNumbers()
	case boolOrErrorRecord:
		at, value, isError := w.cell(), w.byte(), w.byte() != 0
		w.putBoolOrError(at, value, isError)
	case mergesRecord:
		w.readMerges()
	case oldIntegerRecord:
		w.book.PutNumber(w.oldCell(), float64(w.uint16()))
	case oldNumberRecord:
		w.book.PutNumber(w.oldCell(), w.float64())
	case oldTextRecord:
		w.book.PutText(w.oldCell(), w.encodedText(int(w.byte())))
	default:
		w.readSetting() // a file of one bare sheet has its settings among the cells
	}
}

func (w *workbook) place() grid.Cell { return grid.Cell{Row: w.uint16() + 1, Column: w.uint16()} }

func (w *workbook) cell() grid.Cell {
	at := w.place()
	at.Format = w.book.Style(w.uint16())
	return at
}

func (w *workbook) oldCell() grid.Cell {
	at := w.place()
	w.skip(3) // the cell's formatting
	return at
}

// readPackedNumbers reads neighbours in a row, each a style and a number in 30 bits.
func (w *workbook) readPackedNumbers() {
	const entryBytes, hundredthsFlag, wholeFlag = 6, 0x01, 0x02
	for at := w.place(); len(w.body) >= entryBytes; at.Column++ {
		at.Format = w.book.Style(w.uint16())
		packed := w.uint32()
		value := math.Float64frombits(uint64(packed&^(hundredthsFlag|wholeFlag)) << 32)
		if packed&wholeFlag != 0 {
			value = float64(int32(packed) >> 2)
		}
		if packed&hundredthsFlag != 0 {
			value /= 100
		}
		w.book.PutNumber(at, value)
	}
}

// readResult puts a formula's saved value, or reports false if that is a text, which comes later.
func (w *workbook) readResult(at grid.Cell) bool {
	const notANumber, textKind, boolKind, errorKind, emptyKind = 0xFFFF, 0, 1, 2, 3
	result := w.uint64()
	switch kind := byte(result); {
	case w.neverCalculated && (result == 0 || result == notANumber<<48|emptyKind):
		w.book.Put(at, grid.Uncalculated)
	case result>>48 != notANumber:
		w.book.PutNumber(at, math.Float64frombits(result))
	case kind == textKind:
		return false
	case kind == boolKind || kind == errorKind:
		w.putBoolOrError(at, byte(result>>16), kind == errorKind)
	}
	return true
}

func (w *workbook) putBoolOrError(at grid.Cell, value byte, isError bool) {
	if isError {
		w.book.Put(at, cmp.Or(errorTexts[value], "#N/A"))
	} else {
		w.book.PutBool(at, value != 0)
	}
}

func (w *workbook) readMerges() {
	const rangeBytes = 8
	for w.skip(2); len(w.body) >= rangeBytes; w.skip(2) { // the count, and each range's last column
		firstRow, lastRow, column := w.uint16(), w.uint16(), w.uint16()
		w.book.Merge(grid.Cell{Row: firstRow + 1, Column: column}, lastRow+1)
	}
}
