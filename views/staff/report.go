package staff

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/outcome/report"
	"daka/services/platform/paths"
	"daka/views"
)

func reportScope(p Page, r report.Report) string {
	return cmp.Or(r.School.Name, r.District, p.T("report.whole"))
}

func reportDownload(p Page, r report.Report, table string) string {
	query := url.Values{"format": {"xlsx"}, "lang": {p.Tag}, "table": {table}, "district": {r.District}}
	if r.School.ID != 0 {
		query.Set("school", views.ID(r.School.ID))
	}
	return paths.WithValues(p.admin().ExportReport(), query)
}

func districtsOf(schools []model.School) (districts []string) {
	for _, school := range schools {
		if school.District != "" {
			districts = append(districts, school.District)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(districts)))
}

func rowLabel(p Page, label report.Label) string {
	var names []string
	for _, name := range label.Names {
		names = append(names, cmp.Or(name, p.T("report.unassigned")))
	}
	for _, grade := range label.Grades {
		names = append(names, cmp.Or(p.Optional("grade_name."+strconv.Itoa(grade)), p.T("report.unassigned")))
	}
	if label.Figure != "" {
		names = append(names, strings.TrimPrefix(label.Within+" · "+p.T("figure."+label.Figure), " · "))
	}
	switch {
	case label.First != 0:
		return p.Days(label.First, label.Last)
	case label.Run != 0:
		return p.T("report.run", "Count", label.Run)
	case label.Badge.Motif != "":
		return p.BadgeName(label.Badge)
	default:
		return strings.Join(names, " + ")
	}
}

// rowNote explains a report row that its table's note doesn't cover.
func rowNote(p Page, label report.Label) string {
	switch {
	case label.Figure != "":
		return p.Optional("figure_about."+label.Figure, "Count", p.Campaign.FinisherDays())
	case label.Badge.Motif != "":
		return p.BadgeTerms(label.Badge)
	default:
		return p.Optional("board." + label.Board)
	}
}

func tableNote(p Page, r report.Report, table report.Table) string {
	if table.Name == "comparison" {
		return p.T("report_about.comparison", "Title", r.Earlier.Title, "Window", p.Window(r.Earlier.Rules))
	}
	if slices.Contains(table.Columns, "participation") {
		return p.T("report_about.breakdown", "Count", p.Campaign.FinisherDays())
	}
	return p.Optional("report_about." + table.Name)
}

func cellText(cell report.Cell) string {
	switch cell.Form {
	case report.Count:
		return rangeText(cell, func(n float64) string { return views.Number(int64(n)) })
	case report.Percent:
		return rangeText(cell, oneDecimal) + "%"
	case report.Average:
		return rangeText(cell, oneDecimal)
	case report.Few:
		return "<" + strconv.Itoa(privacy.SmallestGroup)
	case report.Hidden:
		return "*"
	default:
		return "–"
	}
}

func oneDecimal(n float64) string { return strconv.FormatFloat(n, 'f', 1, 64) }

// rangeText writes a cell as one number if both ends of its range read the same.
func rangeText(cell report.Cell, format func(float64) string) string {
	low := format(cell.Value)
	if math.IsInf(cell.Spread, 1) {
		return "≥" + low
	}
	if high := format(cell.Value + cell.Spread); high != low {
		return low + "–" + high
	}
	return low
}

// isCharted reports whether a table is drawn as bars. A day whose count is hidden would look like a day without check-ins.
func isCharted(table report.Table) bool {
	return table.Name == "days" && !slices.ContainsFunc(table.Rows, func(row report.Row) bool { return row.Cells[0].Form == report.Few })
}

func reportChart(p Page, table report.Table) views.Chart {
	chart := views.Chart{Title: p.T("report_table.days"), LabelHeader: p.T("th.day"), ValueHeader: p.T("report_column.checked_in")}
	for _, row := range table.Rows {
		students := row.Cells[0]
		bar := views.Bar{Label: rowLabel(p, row.Label), Value: int64(students.Value + students.Spread/2), Text: cellText(students)}
		if row.Cells[1].Form == report.Percent {
			bar.Text += " · " + cellText(row.Cells[1])
		}
		chart.Bars = append(chart.Bars, bar)
	}
	return chart
}

func reportNotes(p Page, r report.Report) []string {
	notes := []string{
		p.T("report.as_of", "Time", p.Instant(r.AsOf, p.Campaign.Zone)), p.T("report.small_groups", "Count", privacy.SmallestGroup),
	}
	if r.LeftOut > 0 {
		notes = append(notes, p.T("report.left_out", "Count", r.LeftOut, "Number", privacy.SmallestMentioned(p.Campaign)))
	}
	return notes
}

// ReportSheet returns the rows of a spreadsheet that holds a report's tables, one below the other, with their definitions.
func ReportSheet(p Page, r report.Report) (rows [][]any) {
	rows = append(rows, []any{p.Campaign.Title, reportScope(p, r), p.Window(p.Campaign.Rules)})
	for _, table := range r.Tables {
		header := []any{p.T("report_table." + table.Name)}
		for column, name := range table.Columns {
			var cells []report.Cell
			for _, row := range table.Rows {
				cells = append(cells, row.Cells[column])
			}
			header = append(header, withUnit(p.T("report_column."+name), cells))
		}
		rows = append(rows, nil, header)
		for _, row := range table.Rows {
			line := []any{withUnit(rowLabel(p, row.Label), row.Cells)}
			for _, cell := range row.Cells {
				line = append(line, cellValue(cell))
			}
			rows = append(rows, append(line, rowNote(p, row.Label)))
		}
		if note := tableNote(p, r, table); note != "" {
			rows = append(rows, []any{note})
		}
	}
	return append(rows, nil, []any{p.Sentences(reportNotes(p, r)...)})
}

// withUnit adds "(%)" to a heading whose cells are all percentages.
func withUnit(heading string, cells []report.Cell) string {
	holds := func(forms ...report.Form) bool {
		return slices.ContainsFunc(cells, func(cell report.Cell) bool { return slices.Contains(forms, cell.Form) })
	}
	if holds(report.Percent) && !holds(report.Count, report.Average, report.Few) {
		return heading + " (%)"
	}
	return heading
}

func cellValue(cell report.Cell) any {
	if cell.Spread > 0 {
		text := strings.TrimSuffix(cellText(cell), "%")
		if number, err := strconv.ParseFloat(text, 64); err == nil { // both ends read the same
			return number
		}
		return text
	}
	switch cell.Form {
	case report.Count:
		return int64(cell.Value)
	case report.Percent, report.Average:
		return math.Round(100*cell.Value) / 100
	case report.Blank:
		return ""
	default:
		return cellText(cell)
	}
}
