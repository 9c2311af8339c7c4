package sheet

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"daka/services/problem"
)

// outline is what excelize can't give of a worksheet without holding it all in memory:
// whether it is whole, its merged cells, and the numbers behind its formats.
type outline struct {
	name    string
	rows    int
	merges  map[int][]merge // by first row
	numbers map[position]float64
}

type position struct{ row, column int }

type merge struct{ column, lastRow int }

// outlineWorkbook checks a workbook's limits, and outlines its visible sheets.
func outlineWorkbook(archive *zip.Reader) ([]outline, error) {
	var unzipped uint64
	for _, file := range archive.File {
		// archive/zip refuses a file that is larger than it claims.
		if unzipped += min(file.UncompressedSize64, maxUnzippedBytes+1); unzipped > maxUnzippedBytes {
			return nil, problem.New(problem.TooLarge, "workbook_too_large", "Max", maxUnzippedBytes>>20)
		}
	}
	var book struct {
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Part  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var relations struct {
		Parts []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := errors.Join(
		readPart(archive, "xl/workbook.xml", func(d *xml.Decoder) error { return d.Decode(&book) }),
		readPart(archive, "xl/_rels/workbook.xml.rels", func(d *xml.Decoder) error { return d.Decode(&relations) }))
	if err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for _, part := range relations.Parts {
		if paths[part.ID] = path.Join("xl", part.Target); path.IsAbs(part.Target) {
			paths[part.ID] = part.Target[1:]
		}
	}
	var outlines []outline
	rowsLeft := maxRows
	for _, sheet := range book.Sheets {
		if strings.Contains(strings.ToLower(sheet.State), "hidden") || strings.Contains(paths[sheet.Part], "chartsheets/") {
			continue
		}
		o := outline{name: sheet.Name, merges: map[int][]merge{}, numbers: map[position]float64{}}
		if err := readPart(archive, paths[sheet.Part], func(d *xml.Decoder) error { return o.scan(d, rowsLeft) }); err != nil {
			return nil, err
		}
		outlines, rowsLeft = append(outlines, o), rowsLeft-o.rows
	}
	return outlines, nil
}

func readPart(archive *zip.Reader, name string, read func(*xml.Decoder) error) error {
	file, err := archive.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return read(xml.NewDecoder(file))
}

func (o *outline) scan(decoder *xml.Decoder, rowsLeft int) error {
	var numeric string // the reference of the open cell, if it holds a number
	for {
		token, err := decoder.Token()
		if err != nil {
			return err // even io.EOF: a whole sheet ends below
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "worksheet" {
			return nil
		}
		start, _ := token.(xml.StartElement)
		switch start.Name.Local {
		case "row":
			if o.rows++; o.rows > rowsLeft+spareRows {
				return tooManyRows()
			}
		case "c":
			if numeric = attribute(start, "r"); attribute(start, "t") != "" && attribute(start, "t") != "n" {
				numeric = ""
			}
		case "v":
			if numeric != "" {
				err = o.addNumber(decoder, numeric)
			}
		case "mergeCell":
			err = o.addMerge(attribute(start, "ref"))
		}
		if err != nil {
			return err
		}
	}
}

func (o *outline) addNumber(decoder *xml.Decoder, cell string) error {
	// No smaller whole number is shown as a recent date, with separators, or in E notation.
	const leastReformatted = 1000
	token, err := decoder.Token()
	text, _ := token.(xml.CharData)
	value, _ := strconv.ParseFloat(string(text), 64)
	if err != nil || value < leastReformatted {
		return err
	}
	column, row, err := excelize.CellNameToCoordinates(cell)
	o.numbers[position{row, column - 1}] = value
	return err
}

func (o *outline) addMerge(ref string) error {
	first, last, isRange := strings.Cut(ref, ":")
	if !isRange {
		return nil
	}
	column, firstRow, firstErr := excelize.CellNameToCoordinates(first)
	_, lastRow, lastErr := excelize.CellNameToCoordinates(last)
	if lastRow > firstRow {
		o.merges[firstRow] = append(o.merges[firstRow], merge{column - 1, lastRow})
	}
	return errors.Join(firstErr, lastErr)
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
