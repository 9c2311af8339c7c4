package staff

import (
	"slices"

	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/paths"
	"daka/services/school/classes"
)

// gridDays is how many days a page of the grid shows.
const gridDays = 28

var prospects = []classes.Prospect{classes.Reached, classes.OnTheWay, classes.NoDaySpare, classes.OutOfReach, classes.Barred}

// ClassGrid is one page of a class's attendance.
type ClassGrid struct {
	classes.Days
	Page int              // 1 for the latest days
	Only classes.Prospect // empty for all the children
}

// ClassDaysAddress returns the address of a class's grid.
func (p Page) ClassDaysAddress(schoolID int64, class string) string {
	return paths.WithQuery(p.admin().ClassDays(schoolID), "class", class)
}

func daysBetween(first, last civil.Day) (days []civil.Day) {
	for day := first; day <= last; day++ {
		days = append(days, day)
	}
	return days
}

// shownDays lists the page's days. There are none before the campaign begins.
func (g ClassGrid) shownDays(p Page) []civil.Day {
	last := min(g.Today, p.Campaign.Last) - civil.Day((g.Page-1)*gridDays)
	return daysBetween(max(p.Campaign.First, last-gridDays+1), last)
}

// having returns the children of one prospect.
func (g ClassGrid) having(prospect classes.Prospect) []classes.Attendance {
	return slices.DeleteFunc(slices.Clone(g.Children), func(child classes.Attendance) bool { return child.Prospect != prospect })
}

// shownChildren falls back on the whole class when nobody has the chosen prospect any longer.
func (g ClassGrid) shownChildren() []classes.Attendance {
	if chosen := g.having(g.Only); len(chosen) > 0 {
		return chosen
	}
	return g.Children
}

// prospectName names a prospect. Once the campaign is over, nothing is "out of reach" any more, only not reached.
func (p Page) prospectName(prospect classes.Prospect, today civil.Day) string {
	if prospect == classes.OutOfReach && today > p.Campaign.Last {
		return p.T("prospect.not_reached")
	}
	return p.T("prospect." + string(prospect))
}

// ClassDaysSheet returns the rows of a class's download. A day is 1 if the child checked in, so that a spreadsheet can add days up.
func ClassDaysSheet(p Page, class classes.Days) [][]any {
	days := daysBetween(p.Campaign.First, min(class.Today, p.Campaign.Last))
	header := []any{
		p.T("roster.number_title"), p.T("th.name"), p.T("class_days.checked"), p.T("class_days.needed"), p.T("class_days.prospect"),
	}
	for _, day := range days {
		header = append(header, day.String())
	}
	rows := [][]any{header}
	for _, child := range class.Children {
		row := []any{child.Number, child.Name, child.History.CheckedDays, child.Needs, p.prospectName(child.Prospect, class.Today)}
		for _, day := range days {
			switch result, _ := child.History.On(day); result.Status {
			case scoring.CheckedIn:
				row = append(row, 1)
			case scoring.Excused:
				row = append(row, p.T("class_day.excused"))
			default:
				row = append(row, "")
			}
		}
		rows = append(rows, row)
	}
	return rows
}
