package sheet

import (
	"strings"

	"daka/services/problem"
)

// Damage returns a problem if a cell holds a formula's error, or if a text file's row is longer
// than its header, since its values may then stand under the wrong titles.
func (r Record) Damage() *problem.Problem {
	if r.sheet == "" && r.header.width > 0 && len(r.Cells) > r.header.width {
		return problem.New(problem.Invalid, "row_too_long", "Count", len(r.Cells), "Max", r.header.width).At("", r.Number)
	}
	broken := ""
	for key, index := range r.header.Columns {
		text := strings.TrimSpace(r.raw(key))
		if strings.HasPrefix(text, "#") && formulaError.MatchString(text) && (broken == "" || index < r.header.Columns[broken]) {
			broken = key
		}
	}
	if broken != "" {
		return r.Fault("cell_formula_error", broken)
	}
	return nil
}
