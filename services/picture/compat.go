package picture

import "daka/services/input"

// Tag checks the file, and returns a name for its content, or "" without one.
//
// Deprecated: use [Change.Fit], and store what it returns.
func (c Change) Tag(check *input.Checker, field string, maxBytes int) string {
	const maxSide = 4000
	if len(c.File) > maxBytes {
		check.Fail(field, "bad_picture", "Max", maxBytes>>10, "Side", maxSide)
	}
	return c.Fit(check, field, maxSide).Tag
}
