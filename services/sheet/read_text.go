package sheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"daka/services/input"
	"daka/services/problem"
)

const undecodable = "bad_encoding"

// IsEncodingProblem reports whether err says that a file isn't in the encoding it was read in.
func IsEncodingProblem(err error) bool {
	problems := problem.All(err)
	return len(problems) > 0 && problems[0].Key == undecodable
}

func readText(data []byte, encodingName string) ([]Sheet, error) {
	encodingName = cmp.Or(encodingName, "utf-8")
	encoding, err := htmlindex.Get(encodingName)
	if err != nil {
		return nil, problem.New(problem.Invalid, "unknown_encoding", "Value", input.Excerpt(encodingName))
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return nil, problem.New(problem.Invalid, "file_has_nul").At("", 1+bytes.Count(text[:at], []byte("\n")))
	}
	if at := bytes.IndexRune(text, '\uFFFD'); err != nil || at >= 0 {
		line := 1 + bytes.Count(text[:max(at, 0)], []byte("\n"))
		return nil, problem.New(problem.Invalid, undecodable, "Value", strings.ToUpper(encodingName)).At("", line)
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")) // Excel for Mac's line ends
	}
	if bytes.Count(text, []byte("\n")) > 2*maxRows {
		return nil, tooManyRows()
	}
	sheet, err := parseText(text, separatorOf(text), maxRows+spareRows)
	if err == nil && len(sheet.Rows) == maxRows+spareRows {
		err = tooManyRows()
	}
	return []Sheet{sheet}, err
}

func parseText(text []byte, separator rune, limit int) (Sheet, error) {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	var sheet Sheet
	for len(sheet.Rows) < limit {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return sheet, problem.New(problem.Invalid, "bad_quotes").At("", malformed.StartLine)
		}
		line, _ := reader.FieldPos(0)
		if sheet.add(line, cells); len(cells) > MaxColumns {
			return sheet, problem.New(problem.TooLarge, "too_many_columns", "Max", MaxColumns).At("", line)
		}
	}
	return sheet, nil
}

// separatorOf picks the separator that splits the most of the first rows.
func separatorOf(text []byte) rune {
	const sampleBytes, sampleRows = 64 << 10, 50
	best, bestScore := ',', 0
	for _, separator := range "\t,;|，；" {
		sample, _ := parseText(text[:min(len(text), sampleBytes)], separator, sampleRows)
		score := 0
		for _, row := range sample.Rows {
			if len(row.Cells) > 1 {
				score += MaxColumns + len(row.Cells)
			}
		}
		if score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}
