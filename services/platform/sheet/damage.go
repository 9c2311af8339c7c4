package sheet

import (
	"strings"

	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/grid"
)

// Damage returns a problem if a column's cell holds an undecodable character, a formula's error or a formula without a value, or if
// a text file's row is longer than its header, since its values may then stand under the wrong titles.
func (r Record) Damage() *problem.Problem {
	if r.sheet == "" && r.header.width > 0 && len(r.Cells) > r.header.width {
		return problem.New(problem.Invalid, "row_too_long", "Count", len(r.Cells), "Max", r.header.width).At("", r.Number)
	}
	broken := ""
	for key, index := range r.header.Columns {
		text := strings.TrimSpace(r.raw(key))
		damaged := IsUndecodable(text) || strings.HasPrefix(text, "#") && formulaError.MatchString(text)
		if damaged && (broken == "" || index < r.header.Columns[broken]) {
			broken = key
		}
	}
	switch {
	case broken == "":
		return nil
	case IsUndecodable(r.raw(broken)):
		return r.undecodableAt(r.header.Columns[broken])
	case r.raw(broken) == grid.Uncalculated:
		return r.Fault("cell_formula_unsaved", broken)
	default:
		return r.Fault("cell_formula_error", broken)
	}
}
