package staff

import (
	"iter"
	"maps"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"daka/services/input"
	"daka/services/problem"
	"daka/services/rosters"
	"daka/views"
)

const (
	rosterPageRows = 100
	// mostProposals keeps the ticked boxes within the size of a form.
	mostProposals = 1000
)

// RosterPreview is one page of a plan.
type RosterPreview struct {
	Plan   rosters.Plan
	Reach  rosters.Reach
	Page   int
	Ticked []string // the ids of the students whose moves are confirmed
	Unread bool     // the user's options were refused, so the plan isn't the one they asked for
}

// RosterRun is an import that happens while its page is sent.
type RosterRun struct {
	New, Changed, Moved int
	Percents            iter.Seq[int]
	Failure             *problem.Problem // known once Percents has ended
}

func (v RosterPreview) more() bool {
	plan := v.Plan
	return v.Page*rosterPageRows < max(len(plan.Problems), len(plan.New), len(plan.Changed), len(plan.Moved), len(plan.Unchanged))
}

func rosterPage[T any](items []T, page int) []T {
	return items[min(len(items), (page-1)*rosterPageRows):min(len(items), page*rosterPageRows)]
}

func rosterOptionFields() []string {
	fields := []string{"ticket", "encoding", "school", "class", "mapped", "header_row"}
	for _, column := range rosters.Columns() {
		fields = append(fields, rosters.ColumnField(column.Key))
	}
	return fields
}

// rosterMappingForm starts the mapping form from whatever was recognised.
func rosterMappingForm(form views.Form, sample rosters.Sample) views.Form {
	if form.Values["mapped"] != "" {
		return form
	}
	form.Values = maps.Clone(form.Values)
	form.Values["header_row"] = strconv.Itoa(sample.Header.Row)
	for key, index := range sample.Header.Columns {
		form.Values[rosters.ColumnField(key)] = strconv.Itoa(index)
	}
	return form
}

func rosterColumnLetter(index int) string {
	letter, _ := excelize.ColumnNumberToName(index + 1) // a sheet has no column out of range
	return letter
}

func rosterColumnChoices(p Page, sample rosters.Sample) []views.Choice {
	choices := []views.Choice{{Label: p.T("roster.no_column")}}
	for index := range sample.Width() {
		var cells []string
		for _, row := range sample.Rows {
			if index < len(row.Cells) && row.Cells[index] != "" && len(cells) < 2 {
				cells = append(cells, input.Excerpt(row.Cells[index]))
			}
		}
		choices = append(choices, views.Choice{Value: strconv.Itoa(index), Label: rosterColumnLetter(index) + ": " + strings.Join(cells, ", ")})
	}
	return choices
}

func rosterSeat(person rosters.Person) string {
	return strings.Join(strings.Fields(person.School+" "+person.Class+" "+person.Number), " ")
}
