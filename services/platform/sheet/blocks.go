package sheet

import "iter"

// BlockGaps reports whether a column has gaps that may mean "as above": no cell repeats the one above it.
// Where each row may differ, only many gaps mean that, and a few are more likely slips.
func BlockGaps(key string, records iter.Seq[Record]) (gaps, many bool) {
	rows, empty, above := 0, 0, ""
	for record := range records {
		text := record.Text(key)
		if !record.Has(key) || text != "" && text == above {
			return false, false
		}
		if rows, above = rows+1, text; text == "" {
			empty++
		}
	}
	return empty > 0, empty > 0 && 3*empty >= rows
}
