package staff

import (
	"fmt"
	"slices"

	"daka/handlers/web"
	"daka/services/platform/sheet"
	"daka/views"
)

// downloadToRead is download for a table that only people read and no import does. It is translated if the request asks for
// Chinese; otherwise it keeps the column names that scripts rely on.
func (r Request) downloadToRead(name string, write func(sheet.Writer) error) error {
	return r.download(name, func(out sheet.Writer) error {
		if locale, asked := web.AskedLocale(r); asked && locale != views.English {
			out = &translatedSheet{Writer: out, locale: locale}
		}
		return write(out)
	})
}

// termPrefixes maps each column whose values are translated to the prefix of their message keys.
var termPrefixes = map[string]string{
	"status": "claim_status.", "board": "board.", "finisher": "heading.", "on_hold": "heading.", "tied": "heading.",
}

type translatedSheet struct {
	sheet.Writer
	locale  *views.Locale
	columns []string
}

func (s *translatedSheet) Row(cells ...any) {
	cells = slices.Clone(cells)
	isHeader := s.columns == nil
	for i, cell := range cells {
		if isHeader {
			s.columns = append(s.columns, fmt.Sprint(cell))
			cells[i] = s.locale.T("heading." + s.columns[i])
		} else if prefix := termPrefixes[s.columns[i]]; prefix != "" && cell != "" {
			cells[i] = s.locale.T(prefix + fmt.Sprint(cell))
		}
	}
	s.Writer.Row(cells...)
}
