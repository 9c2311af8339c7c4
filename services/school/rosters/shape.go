package rosters

import (
	"slices"
	"strings"
	"unicode"

	"daka/services/domain/normalize"
	"daka/services/platform/input"
	"daka/services/platform/sheet"
)

// cellKind is the rough type of a cell, by which rows are compared with their neighbours.
type cellKind int

const (
	emptyCell cellKind = iota
	codeCell           // a number, or letters with digits
	textCell
	labelCell // such as 班主任：
)

func kindOf(cell string) cellKind {
	text := input.Narrow(cell)
	isCode := strings.ContainsAny(text, "0123456789") && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
	switch {
	case strings.Trim(text, "-—/\\无") == "":
		return emptyCell
	case strings.Contains(text, ":") && !isCode:
		return labelCell
	case isCode && !sheet.LooksLikeDate(text):
		return codeCell
	default:
		return textCell
	}
}

// usualRow describes the cells that most students of a list have beside their names.
type usualRow struct {
	header   *sheet.Header
	kinds    map[int]cellKind // by column
	oddNames bool             // most names have digits, as numbered test pupils do
}

func usualRowOf(header *sheet.Header, count int, record func(int) sheet.Record) usualRow {
	const sampleRows = 100
	byShape, named := map[normalize.NameShape][]sheet.Record{}, 0
	for i := 0; i < count && named < sampleRows; i++ {
		if name := nameIn(record(i)); name != "" {
			shape := normalize.ShapeOfName(name)
			byShape[shape] = append(byShape[shape], record(i))
			named++
		}
	}
	usual := usualRow{header: header, kinds: map[int]cellKind{}}
	sample := byShape[normalize.ClearName]
	if len(sample) == 0 {
		sample = byShape[normalize.PossibleName]
	}
	if odd := byShape[normalize.NoName]; len(sample) == 0 || len(odd) > 4*len(sample) {
		sample = slices.Concat(odd, byShape[normalize.Paperwork])
		usual.oddNames = true
	}
	type tally struct {
		column int
		kind   cellKind
	}
	tallies := map[tally]int{}
	for _, student := range sample {
		for column, cell := range student.Own() {
			key := tally{column: column, kind: kindOf(cell)}
			if key.kind == codeCell && usual.isPlace(column) { // 3-2 may stand beside 三年级1班
				key.kind = textCell
			}
			tallies[key]++
			if column != header.Columns[nameKey] && key.kind != emptyCell && 2*tallies[key] > len(sample) {
				usual.kinds[column] = key.kind
			}
		}
	}
	return usual
}

func (u usualRow) isPlace(column int) bool {
	return slices.ContainsFunc(placeKeys, func(key string) bool {
		index, has := u.header.Columns[key]
		return has && index == column
	})
}

// compare counts the usual columns in which a row has the usual kind of cell, and those in which it has another kind.
func (u usualRow) compare(record sheet.Record) (fits, misfits int) {
	for column, cell := range record.Own() {
		usual, isUsual := u.kinds[column]
		if numberColumn, has := u.header.Columns[numberKey]; has && column == numberColumn && !isUsual {
			usual, isUsual = codeCell, true
		}
		switch kind := kindOf(cell); {
		case !isUsual || kind == emptyCell:
		case kind == usual || usual == textCell && kind == codeCell:
			fits++
		default:
			misfits++
		}
	}
	return fits, misfits
}
