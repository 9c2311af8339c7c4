package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"runtime"
	"strconv"
	"time"

	"github.com/xuri/excelize/v2"

	"daka/services/problem"
)

// excelDigits is how many digits of a number Excel keeps.
const excelDigits = 15

// collectEveryRows bounds excelize's garbage, some kilobytes a row. Left alone, the collector lets
// it grow as large as the whole open workbook.
const collectEveryRows = 20_000

var (
	shownAsDigits = regexp.MustCompile(`^\d+$`)
	shownAsNumber = regexp.MustCompile(`^[\d,. ]+([Ee][+-]?\d+)?$`)
)

func readWorkbook(data []byte) (sheets []Sheet, err error) {
	defer func() {
		// excelize indexes by numbers from the file, and panics on some damaged ones.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && problem.All(err) == nil {
			sheets, err = nil, fmt.Errorf("%w: %w", problem.New(problem.Invalid, "damaged_workbook"), err)
		}
	}()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	outlines, err := outlineWorkbook(archive)
	if err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		// Parts beyond the second limit would be unzipped to the disk, with every private column.
		UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: maxUnzippedBytes, CultureInfo: excelize.CultureNameZhCN,
	})
	if err != nil {
		return nil, err
	}
	defer book.Close()
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	from1904 := properties.Date1904 != nil && *properties.Date1904 // as some workbooks from a Mac count days
	rowsRead := 0
	for _, outline := range outlines {
		sheet, err := readWorksheet(book, outline, from1904, func() {
			if rowsRead++; rowsRead%collectEveryRows == 0 {
				runtime.GC()
			}
		})
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func readWorksheet(book *excelize.File, outline outline, from1904 bool, afterRow func()) (Sheet, error) {
	sheet := Sheet{Name: outline.name}
	rows, err := book.Rows(outline.name)
	if err != nil {
		return sheet, err
	}
	var above []string
	var merging []merge
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return sheet, err
		}
		cells = cells[:min(len(cells), MaxColumns)]
		for column, shown := range cells {
			if value, ok := outline.numbers[position{number, column}]; ok {
				cells[column] = plainNumber(shown, value, from1904)
			}
		}
		cells, merging = fillDown(cells, above, merging, number)
		merging = append(merging, outline.merges[number]...)
		sheet.add(number, cells)
		above = cells
		afterRow()
	}
	return sheet, errors.Join(rows.Error(), rows.Close())
}

// fillDown gives each merged cell the value above it, and returns the merges that go on.
func fillDown(cells, above []string, merging []merge, row int) ([]string, []merge) {
	open := merging[:0]
	for _, m := range merging {
		if m.column < len(above) {
			cells = append(cells, make([]string, max(0, m.column+1-len(cells)))...)
			cells[m.column] = above[m.column]
		}
		if row < m.lastRow {
			open = append(open, m)
		}
	}
	return cells, open
}

// plainNumber writes a numeric cell as a text file would: dates in ISO form, numbers in full and
// with the zeros that they show, and in E notation if Excel has cut them.
func plainNumber(shown string, value float64, from1904 bool) string {
	switch {
	case math.Abs(value) >= math.Pow10(excelDigits):
		return strconv.FormatFloat(value, 'E', -1, 64)
	case shownAsDigits.MatchString(shown) && value == math.Trunc(value):
		return shown
	case shownAsNumber.MatchString(shown):
		return strconv.FormatFloat(value, 'f', -1, 64)
	case LooksLikeDate(shown):
		if date, err := excelize.ExcelDateToTime(value, from1904); err == nil {
			return date.Round(time.Second).Format(time.DateTime)
		}
	}
	return shown
}
