package staff

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"daka/services/activity/tasks"
	"daka/views"
)

// mostMappedSheets bounds the forms of a workbook with very many sheets.
const mostMappedSheets = 12

// BankPreview is one page of the plan for a bank's file.
type BankPreview struct {
	Plan    tasks.BankPlan
	Options tasks.BankOptions
	Page    int
	Unread  bool // the user's mapping was refused, so the plan isn't the one they asked for
}

func (v BankPreview) more() bool {
	return max(len(v.Plan.New), len(v.Plan.OtherKey), len(v.Plan.Skipped), len(v.Plan.Problems), len(v.Plan.Sheets)) > v.Page*rosterPageRows
}

// mappable returns the sheets whose columns staff may want to map, those that couldn't be read first.
func (v BankPreview) mappable() (sheets []tasks.BankSheet) {
	for _, unread := range []bool{true, false} {
		for _, tab := range v.Plan.Sheets {
			if tab.Unread == unread && (tab.Reason == "" || tab.Reason == "no_question") {
				sheets = append(sheets, tab)
			}
		}
	}
	return sheets[:min(len(sheets), mostMappedSheets)]
}

// bankFileFields names the fields that every form of a preview carries along. It omits the mapping of the sheet numbered except.
func bankFileFields(form views.Form, except int) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(form.Values)), func(name string) bool {
		if except > 0 && (name == tasks.HeaderRowField(except) || strings.HasPrefix(name, tasks.ColumnField(except, ""))) {
			return true
		}
		isMapping := strings.HasPrefix(name, "header_row_") || strings.HasPrefix(name, "column_")
		return !isMapping && !slices.Contains([]string{"ticket", "encoding", "file_division", "file_draw"}, name)
	})
}

// bankMappingForm fills a sheet's mapping with the columns that were recognised, unless the user has mapped it.
func bankMappingForm(form views.Form, tab tasks.BankSheet) views.Form {
	if _, mapped := form.Values[tasks.HeaderRowField(tab.Number)]; mapped {
		return form
	}
	values := map[string]string{tasks.HeaderRowField(tab.Number): strconv.Itoa(tab.Header.Row)}
	for key, index := range tab.Header.Columns {
		values[tasks.ColumnField(tab.Number, key)] = strconv.Itoa(index)
	}
	return views.Form{Values: values}
}

func bankFileDivisions(p Page) []views.Choice {
	choices := []views.Choice{{Label: p.T("bank_file.everyone")}}
	for _, name := range p.Campaign.Divisions.Names() {
		choices = append(choices, views.Choice{Value: name, Label: name})
	}
	return choices
}
