package biff

import (
	"encoding/binary"
	"errors"
	"math"

	"daka/services/platform/sheet/internal/grid"
)

// The records that bear on what cells show, with their names in [MS-XLS].
const (
	beginRecord       = 0x0809 // BOF
	endRecord         = 0x000A // EOF
	continueRecord    = 0x003C // Continue
	passwordRecord    = 0x002F // FilePass
	codePageRecord    = 0x0042 // CodePage
	dateSystemRecord  = 0x0022 // Date1904
	fontRecord        = 0x0031 // Font
	formatRecord      = 0x041E // Format
	styleRecord       = 0x00E0 // XF
	sheetRecord       = 0x0085 // BoundSheet8
	sharedTextsRecord = 0x00FC // SST
	textIndexRecord   = 0x00FF // ExtSST
	calculatorRecord  = 0x01C1 // RecalcId
	sharedTextRecord  = 0x00FD // LabelSst
	textRecord        = 0x0204 // Label
	richTextRecord    = 0x00D6 // RString
	numberRecord      = 0x0203 // Number
	packedRecord      = 0x027E // RK
	packedRunRecord   = 0x00BD // MulRk
	boolOrErrorRecord = 0x0205 // BoolErr
	formulaRecord     = 0x0006 // Formula
	formulaTextRecord = 0x0207 // String
	mergesRecord      = 0x00E5 // MergeCells

	// Excel 2's cells, which home-made exports still write because they are the simplest.
	oldIntegerRecord = 0x0002
	oldNumberRecord  = 0x0003
	oldTextRecord    = 0x0004
)

const headerBytes = 4

var (
	order       = binary.LittleEndian
	errCutShort = grid.Damaged(errors.New("a record is cut short"))
)

// records reads a stream of records. What is read beyond a record's end is zero, and fails the book.
type records struct {
	book *grid.Book
	id   uint16
	body []byte // what is unread of the current record
	rest []byte // the records after it
}

// next moves to the next record, and reports whether to go on.
func (r *records) next() bool {
	if len(r.rest) < headerBytes || len(r.rest) < headerBytes+int(order.Uint16(r.rest[2:])) {
		r.book.Fail(errCutShort)
		return false
	}
	end := headerBytes + int(order.Uint16(r.rest[2:]))
	r.id, r.body, r.rest = order.Uint16(r.rest), r.rest[headerBytes:end], r.rest[end:]
	return r.book.Err() == nil
}

func (r *records) isContinued() bool {
	return len(r.rest) >= headerBytes && order.Uint16(r.rest) == continueRecord
}

// resume moves on to the record that continues this one, and reports whether there is one.
func (r *records) resume() bool {
	if !r.isContinued() {
		r.book.Fail(errCutShort)
		return false
	}
	return r.next()
}

func (r *records) byte() byte {
	for len(r.body) == 0 {
		if !r.resume() {
			return 0
		}
	}
	first := r.body[0]
	r.body = r.body[1:]
	return first
}

func (r *records) uint16() int { return int(r.byte()) | int(r.byte())<<8 }

func (r *records) uint32() uint32 { return uint32(r.uint16()) | uint32(r.uint16())<<16 }

func (r *records) uint64() uint64 { return uint64(r.uint32()) | uint64(r.uint32())<<32 }

func (r *records) float64() float64 { return math.Float64frombits(r.uint64()) }

func (r *records) skip(count uint32) {
	for count > uint32(len(r.body)) {
		if count -= uint32(len(r.body)); !r.resume() {
			return
		}
	}
	r.body = r.body[count:]
}
