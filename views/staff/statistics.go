package staff

import (
	"net/url"
	"slices"
	"strconv"
	"time"

	"daka/services/boards/statistics"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/domain/scoring"
	"daka/services/platform/civil"
	"daka/services/platform/paths"
	"daka/views"
)

// StatisticsContent is what the statistics page shows.
type StatisticsContent struct {
	Districts  []string
	Cutoff     time.Time // of the boards
	Form       views.Form
	Schools    []model.School
	Today      civil.Day
	Delayed    bool
	Report     *statistics.Report // nil if the figures are delayed, or the form was refused
	NotStarted model.Paged[statistics.SchoolFigures]
}

// withSchool adds a query to a statistics address, and keeps the chosen school.
func withSchool(address string, school model.School, query url.Values) string {
	if school.ID != 0 {
		query.Set("school", views.ID(school.ID))
	}
	return paths.WithValues(address, query)
}

func (p Page) reportExport(table string, filter statistics.Filter) string {
	days := url.Values{"from": {filter.From.String()}, "to": {filter.To.String()}}
	return withSchool(p.admin().ExportStatistics(table), filter.School, days)
}

func withSchoolAndDay(address string, school model.School, day civil.Day) string {
	return withSchool(address, school, url.Values{"day": {day.String()}})
}

func (p Page) statisticsDate(name string) views.Input {
	return views.Input{Name: name, Key: "statistics_" + name, Type: "date"}.
		With("min", p.Campaign.First.String(), "max", p.Campaign.Last.String())
}

// everySchool says what the statistics cover when no school is chosen. It is empty for a coordinator, who has only one.
func (p Page) everySchool() string {
	if p.Actor.Administrator {
		return p.T("statistics.all_schools")
	}
	return p.Actor.ObservedDistrict(p.Campaign.ID)
}

// boardPeriods lists every period that has begun, the longest and latest first.
func (p Page) boardPeriods(today civil.Day) []views.Choice {
	var choices []views.Choice
	for _, span := range []scoring.Span{scoring.Overall, scoring.Monthly, scoring.Weekly, scoring.Daily} {
		for _, period := range slices.Backward(span.Between(p.Campaign.First, p.Campaign.Nearest(today))) {
			choices = append(choices, views.Choice{Value: period.String(), Label: p.Period(period)})
		}
	}
	return choices
}

func (p Page) checkinsChart(report *statistics.Report) views.Chart {
	bars := p.DayBars(report.From, report.PerDay)
	for i := range bars {
		if p.Is(access.Coordinator) {
			bars[i].Link = withSchoolAndDay(p.admin().Arrivals(), report.School, report.From+civil.Day(i))
		}
	}
	return views.Chart{Title: p.T("statistics.per_day"), LabelHeader: p.T("th.day"), ValueHeader: p.T("statistics.checkins"), Bars: bars}
}

func (p Page) runsChart(report *statistics.Report) views.Chart {
	chart := views.Chart{Title: p.T("statistics.runs"), LabelHeader: p.T("statistics.longest_run"), ValueHeader: p.T("th.students")}
	for i, students := range report.Runs {
		chart.Bars = append(chart.Bars, views.Bar{Label: p.T("statistics.run_days", "Count", i+1), Value: students})
	}
	return chart
}

func participationRate(participation statistics.Participation) string {
	return strconv.FormatFloat(participation.Percent(), 'f', 1, 64) + "%"
}
