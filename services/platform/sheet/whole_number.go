package sheet

import (
	"regexp"
	"strings"
)

var formattedWhole = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.0*)?$`)

// Unformatted is Text for a column of whole numbers: a workbook's 1,000.00 is 1000.
// A text file's value stays as it is, since its comma may be a decimal point.
func (r Record) Unformatted(key string) string {
	text := r.Text(key)
	if r.sheet == "" || !strings.ContainsAny(text, ",.") {
		return text
	}
	if match := formattedWhole.FindStringSubmatch(text); match != nil {
		return strings.ReplaceAll(match[1], ",", "")
	}
	return text
}
