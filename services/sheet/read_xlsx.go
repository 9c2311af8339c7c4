package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"daka/services/problem"
)

// workbook reads the parts of an xlsx file in one pass each. excelize only formats its numbers:
// to give merged cells, raw values and damage, it would hold a whole sheet in memory.
type workbook struct {
	archive  *zip.Reader
	strings  []string
	formats  *numberFormats
	rowsLeft int
}

type workbookPart struct {
	Properties struct {
		From1904 bool `xml:"date1904,attr"` // as some workbooks from a Mac count days
	} `xml:"workbookPr"`
	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		Part  string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
}

type relationsPart struct {
	Parts []struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
}

func readWorkbook(data []byte) (Book, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	var sheets Book
	if err == nil {
		sheets, err = (&workbook{archive: archive, rowsLeft: maxRows}).read()
	}
	if err != nil && problem.All(err) == nil {
		return Book{}, fmt.Errorf("%w: %w", problem.New(problem.Invalid, "damaged_workbook"), err)
	}
	return sheets, err
}

func (w *workbook) read() (Book, error) {
	var unzipped uint64
	for _, file := range w.archive.File {
		// archive/zip refuses a file that is larger than it claims.
		if unzipped += min(file.UncompressedSize64, maxUnzippedBytes+1); unzipped > maxUnzippedBytes {
			return Book{}, problem.New(problem.TooLarge, "workbook_too_large", "Max", maxUnzippedBytes>>20)
		}
	}
	var book workbookPart
	var relations relationsPart
	var styles stylesPart
	err := errors.Join(w.part("xl/workbook.xml", into(&book)), w.part("xl/_rels/workbook.xml.rels", into(&relations)))
	worksheets := map[string]string{}
	for _, part := range relations.Parts {
		name := path.Join("xl", part.Target)
		if path.IsAbs(part.Target) {
			name = part.Target[1:]
		}
		switch path.Base(part.Type) {
		case "worksheet":
			worksheets[part.ID] = name
		case "styles":
			err = errors.Join(err, w.part(name, into(&styles)))
		case "sharedStrings":
			err = errors.Join(err, w.part(name, w.readStrings))
		}
	}
	if err != nil {
		return Book{}, err
	}
	w.formats = newNumberFormats(styles, book.Properties.From1904)
	var sheets Book
	for _, listed := range book.Sheets {
		if name, ok := worksheets[listed.Part]; ok {
			reader := worksheet{workbook: w, Sheet: Sheet{Name: listed.Name}}
			if err := w.part(name, reader.read); err != nil {
				return Book{}, err
			}
			if w.rowsLeft -= len(reader.Rows); strings.Contains(strings.ToLower(listed.State), "hidden") {
				sheets.Hidden = append(sheets.Hidden, reader.Sheet)
			} else {
				sheets.Sheets = append(sheets.Sheets, reader.Sheet)
			}
		}
	}
	return sheets, nil
}

func (w *workbook) part(name string, read func(*xml.Decoder) error) error {
	file, err := w.archive.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := read(xml.NewDecoder(file)); err != nil {
		return err
	}
	// The checksum is compared only at the end of the part.
	_, err = io.Copy(io.Discard, file)
	return err
}

func into(value any) func(*xml.Decoder) error {
	return func(decoder *xml.Decoder) error { return decoder.Decode(value) }
}

func (w *workbook) readStrings(decoder *xml.Decoder) error {
	return eachElement(decoder, "sst", func(element xml.StartElement) error {
		if element.Name.Local != "si" {
			return nil
		}
		if len(w.strings) == maxValues {
			return tooManyRows()
		}
		text, err := textWithin(decoder, "si")
		w.strings = append(w.strings, text)
		return err
	})
}
