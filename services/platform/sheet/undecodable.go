package sheet

import (
	"slices"
	"strings"

	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/grid"
)

// The advice for an undecodable cell depends on where the file's encoding came from.
const (
	assumedEncodingKey = "bad_encoding"
	namedEncodingKey   = "cell_undecodable"
	workbookKey        = "cell_garbled"
)

// IsUndecodable reports whether text holds U+FFFD, which stands for a character that was lost.
func IsUndecodable(text string) bool { return strings.Contains(text, "\uFFFD") }

// IsEncodingProblem reports whether reading the file in another encoding might fix one of err's problems.
func IsEncodingProblem(err error) bool {
	return slices.ContainsFunc(problem.All(err), func(p *problem.Problem) bool {
		return p.Key == assumedEncodingKey || p.Key == namedEncodingKey
	})
}

// Undecodable returns a problem that names a row's first undecodable cell, or nil.
// It suits a header or a title, all of whose cells are read.
func (s Sheet) Undecodable(row Row) *problem.Problem {
	column := slices.IndexFunc(row.Cells, IsUndecodable)
	if column < 0 {
		return nil
	}
	return s.RecordOf(&Header{}, row).undecodableAt(column)
}

// MissingHeader explains why a sheet has no header: its first rows are undecodable, or else none names the column.
func (s Sheet) MissingHeader(key string) *problem.Problem {
	for _, row := range s.Rows[:min(len(s.Rows), headerSearchRows)] {
		if fault := s.Undecodable(row); fault != nil {
			return fault
		}
	}
	return problem.New(problem.Invalid, "column_missing", "Column", key).At(s.Name, 0)
}

func (r Record) undecodableAt(column int) *problem.Problem {
	key := workbookKey
	switch r.decoding {
	case grid.AssumedUTF8:
		key = assumedEncodingKey
	case grid.NamedEncoding:
		key = namedEncodingKey
	}
	return problem.New(problem.Invalid, key, "Cell", cellName(column, r.Number), "Value", input.Excerpt(r.Cells[column])).
		At(r.sheet, r.Number)
}
