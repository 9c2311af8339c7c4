package sheet

import "iter"

// BlockGaps reports whether a column's empty cells may mean "same as above", which is so if no cell repeats the one above it. Many is
// true if at least a third of the cells are empty: in a column where each row may differ, fewer are more likely mistakes.
func BlockGaps(key string, records iter.Seq[Record]) (gaps, many bool) {
	rows, empty, above := 0, 0, ""
	for record := range records {
		text := record.Text(key)
		if !record.Has(key) || text != "" && text == above {
			return false, false
		}
		rows++
		above = text
		if text == "" {
			empty++
		}
	}
	return empty > 0, empty > 0 && 3*empty >= rows
}
