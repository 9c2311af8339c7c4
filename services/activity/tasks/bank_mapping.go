package tasks

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"daka/services/platform/input"
	"daka/services/platform/sheet"
)

// HeaderRowField returns the name of the form field for a sheet's header row. A form that has it maps that sheet's columns.
func HeaderRowField(sheetNumber int) string { return "header_row_" + strconv.Itoa(sheetNumber) }

// ColumnField returns the name of the form field that maps one of a sheet's columns.
func ColumnField(sheetNumber int, key string) string {
	return "column_" + strconv.Itoa(sheetNumber) + "_" + strings.TrimPrefix(key, "task_")
}

var headerRowField = regexp.MustCompile(`^header_row_(0|[1-9]\d{0,3})$`)

// ParseMappings reads the fields that HeaderRowField and ColumnField name, for BankOptions.Headers.
func ParseMappings(form map[string]string) (map[int]sheet.Header, error) {
	const lastHeaderRow = 1000
	var check input.Checker
	headers := map[int]sheet.Header{}
	for name, row := range form {
		parts := headerRowField.FindStringSubmatch(name)
		if parts == nil {
			continue
		}
		number, _ := strconv.Atoi(parts[1]) // the pattern has only digits
		header := sheet.Header{Row: check.Number(name, cmp.Or(row, "0"), 0, lastHeaderRow), Columns: map[string]int{}}
		taken := map[int]bool{}
		for _, key := range BankColumnKeys() {
			switch field := ColumnField(number, key); {
			case form[field] != "":
				index := check.Number(field, form[field], 0, sheet.MaxColumns-1)
				if taken[index] {
					check.Fail(field, "roster_column_taken")
				}
				header.Columns[key], taken[index] = index, true
			case key == promptField:
				check.Fail(field, "required")
			}
		}
		headers[number] = header
	}
	if err := check.Problems.Err(); err != nil {
		return nil, err
	}
	return headers, nil
}
