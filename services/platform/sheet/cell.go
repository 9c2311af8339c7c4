package sheet

import (
	"regexp"
	"strings"

	"daka/services/platform/input"
	"daka/services/platform/sheet/internal/grid"
)

// formulaStarts are the first characters that make a spreadsheet treat text as a formula.
const formulaStarts = "=+-@\t\r"

const monthNames = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*`

var (
	datePattern = regexp.MustCompile(`(?i)^(\d{1,4}[-/]\d{1,2}[-/]\d{2,4}\b|\d{4}[-/]\d\d?[-/]\d|(\d+年)?\d+月\d+日|` +
		`\d+年\d+月$|\d+[- ]` + monthNames + `([- ]\d+)?$|` + monthNames + `-\d+$)`)
	cutNumberPattern = regexp.MustCompile(`^\d(\.\d+)?[Ee]\+\d\d$`)
	formulaError     = regexp.MustCompile(`^(#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!)|#{3,}|` + grid.Uncalculated + `)$`)
)

// LooksLikeDate reports whether text is what Excel makes of something like 3-2.
func LooksLikeDate(text string) bool { return datePattern.MatchString(text) }

// LooksCut reports whether text is a long number whose last digits Excel has dropped.
func LooksCut(text string) bool {
	return strings.Contains(text, "+") && cutNumberPattern.MatchString(text)
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// cellText tidies a cell, and takes off the marks that keep a spreadsheet from reinterpreting it.
func cellText(cell string) string {
	text := input.Tidy(cell)
	if quoted, ok := strings.CutPrefix(text, `="`); ok && strings.Count(quoted, `"`) == 1 && strings.HasSuffix(quoted, `"`) {
		return strings.TrimSuffix(quoted, `"`)
	}
	if len(text) > 1 && text[0] == '\'' && strings.ContainsAny(text[1:2], formulaStarts+"0123456789") {
		return text[1:]
	}
	return text
}

// escapeFormula keeps a spreadsheet from running exported text as a formula.
func escapeFormula(text string) string {
	if text != "" && strings.ContainsAny(text[:1], formulaStarts) {
		return "'" + text
	}
	return text
}
