package views

import (
	"strings"

	"daka/services/activity/tasks"
	"daka/services/platform/sheet"
)

// BankSheet says what became of one sheet of a bank's file, and how its columns were taken if it has no header.
func (l *Locale) BankSheet(tab tasks.BankSheet) string {
	text := l.T("bank_file.sheet_read", "Rows", tab.Rows, "Questions", tab.Questions)
	switch {
	case tab.Reason != "":
		text = l.T("bank_file.sheet_passed", "Rows", tab.Rows, "Reason", l.T("roster_reason."+string(tab.Reason)))
	case tab.Guessed:
		var columns []string
		for _, key := range tasks.BankColumnKeys() {
			if index, has := tab.Header.Columns[key]; has {
				columns = append(columns, sheet.ColumnName(index)+" = "+l.T("column."+key))
			}
		}
		text = l.Sentences(text, l.T("bank_file.sheet_guessed", "Columns", strings.Join(columns, ", ")))
	}
	return l.InFile(tab.Name, 0, text)
}
