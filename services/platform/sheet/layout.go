package sheet

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"daka/services/platform/problem"
)

// Band is the part of a sheet from one header row to the next.
type Band struct {
	Title   Row      // the header row
	Headers []Header // one for each list that stands side by side
	Rows    []Row
	Fault   *problem.Problem // set if the header is ambiguous or unreadable
}

// Layout tells Bands what to look for in one file.
type Layout struct {
	Columns []Column
	// Lead is the key of the column that every list has. Values are those of its headers that a data cell might also hold.
	Lead   string
	Values []string
	// Distinct are headers that mean something else than their column's other headers, so they never start a second list beside one.
	Distinct []string

	crossed  int // rows, each counted once for every list that stands beside another
	examined int // cells that might be headers, in all sheets so far
}

// Bands finds the lists of a sheet, whether they are stacked or side by side, and returns the rows above the first too.
func (s Sheet) Bands(ctx context.Context, layout *Layout) (above []Row, bands []Band, err error) {
	above, start := s.Rows, 0
	sieve := layout.sieve()
	for i, row := range s.Rows {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if !slices.ContainsFunc(row.Cells, sieve.mayLead) || len(bands) > 0 && sieve.onlyValues(row, bands[len(bands)-1]) {
			continue
		}
		layout.examined += max(len(row.Cells), leastHeaderCells)
		if layout.examined > maxHeaderCells {
			return nil, nil, problem.New(problem.TooLarge, "too_many_lists").At(s.Name, row.Number)
		}
		band, isHeader := s.bandAt(i, *layout, len(bands) == 0)
		if len(bands) > 0 && beginsBeside(row, bands[len(bands)-1], *layout) {
			fault := problem.New(problem.Invalid, "lists_out_of_step").At(s.Name, row.Number)
			band = Band{Title: row, Headers: bands[len(bands)-1].Headers, Fault: fault}
			isHeader = true
		}
		if !isHeader {
			continue
		}
		band.Fault = cmp.Or(s.Undecodable(row), band.Fault)
		if last := len(bands) - 1; last < 0 {
			above = s.Rows[:i]
		} else {
			bands[last].Rows = s.Rows[start:i]
			if start == i && band.onlyDetails(bands[last], layout.Lead) {
				band.Headers = slices.Clone(bands[last].Headers)
				band.Headers[0].width = max(band.Headers[0].width, len(row.Cells))
				band.Fault = bands[last].Fault
			}
		}
		bands = append(bands, band)
		start = i + 1
	}
	if len(bands) > 0 {
		bands[len(bands)-1].Rows = s.Rows[start:]
	}
	for _, band := range bands {
		layout.crossed += len(band.Rows) * (len(band.Headers) - 1)
		if layout.crossed > maxCrossedRows {
			return nil, nil, problem.New(problem.TooLarge, "too_many_lists").At(s.Name, band.Title.Number)
		}
	}
	return above, bands, nil
}

// These allow a file 20,000 lists of up to 30 columns.
const leastHeaderCells, maxHeaderCells = 30, 600_000

// maxCrossedRows bounds the work on lists side by side, each of which looks at every row.
const maxCrossedRows = 2_000_000

// onlyDetails reports whether this header row is the lower half of a two-row header. The upper row's lead column then applies, since
// the lower row may name a parent beside the child.
func (b Band) onlyDetails(upper Band, lead string) bool {
	at := upper.Headers[0].Columns[lead]
	if at >= len(b.Title.Cells) || isBlank(b.Title.Cells[at]) {
		return len(upper.Title.Cells) > 1
	}
	return b.Title.Cells[at] == upper.Title.Cells[at] && (b.Fault != nil || len(b.Headers) > len(upper.Headers))
}

// Mapped is like Bands, for a header that the user mapped by hand.
func (s Sheet) Mapped(header Header) (above []Row, bands []Band) {
	band := Band{Headers: []Header{header}}
	for _, row := range s.Rows {
		switch {
		case row.Number < header.Row:
			above = append(above, row)
		case row.Number == header.Row:
			band.Title = row
		case slices.Equal(row.Cells, band.Title.Cells):
			bands = append(bands, band)
			band = Band{Title: row, Headers: band.Headers}
		default:
			band.Rows = append(band.Rows, row)
		}
	}
	return above, append(bands, band)
}

func (s Sheet) bandAt(i int, layout Layout, first bool) (band Band, isHeader bool) {
	row := s.Rows[i]
	if headers := sideBySide(row, layout); headers != nil {
		return Band{Title: row, Headers: headers}, true
	}
	whole, twice := headerIn(row, layout.Columns)
	lead, found := whole.Columns[layout.Lead]
	if !found {
		return band, false
	}
	if len(slices.Compact(slices.Sorted(maps.Values(whole.Columns)))) == 1 { // nothing else says that it is a header
		mayBeValue := slices.Contains(layout.Values, readingsOf(row.Cells[lead])[1])
		if mayBeValue && (!first || s.looksLikeData(i, lead)) || !first && slices.ContainsFunc(row.Cells, isNumber) {
			return band, false
		}
	}
	band = Band{Title: row, Headers: []Header{whole}}
	if twice != "" {
		band.Fault = problem.New(problem.Invalid, "column_twice", "Column", twice).At(s.Name, row.Number)
	}
	return band, true
}

// looksLikeData reports whether a row looks like data: as wide as the row above, or with a value that the next repeats.
func (s Sheet) looksLikeData(i, column int) bool {
	cells := s.Rows[i].Cells
	return i > 0 && len(cells) > 1 && len(s.Rows[i-1].Cells) >= len(cells) ||
		i+1 < len(s.Rows) && column < len(s.Rows[i+1].Cells) && s.Rows[i+1].Cells[column] == cells[column]
}

func isNumber(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789") == "" }

// RecordOf reads a row by a header.
func (s Sheet) RecordOf(header *Header, row Row) Record {
	return Record{sheet: s.Name, header: header, decoding: s.decoding, Row: row}
}

// Own yields the index and the text of each filled cell that belongs to the record's list, and not to one beside it.
func (r Record) Own() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := r.header.from; i < min(len(r.Cells), cmp.Or(r.header.to, MaxColumns)); i++ {
			if !isBlank(r.Cells[i]) && !yield(i, r.Cells[i]) {
				return
			}
		}
	}
}

// Cell returns the address of a column's cell, such as C12.
func (r Record) Cell(key string) string { return cellName(r.header.Columns[key], r.Number) }

func cellName(column, row int) string {
	cell, _ := excelize.CoordinatesToCellName(column+1, row)
	return cell
}
