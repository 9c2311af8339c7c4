package staff

import (
	"net/http"
	"slices"
	"strings"

	"daka/handlers/web"
	"daka/services/boards/rankings"
	"daka/services/boards/statistics"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/views"
	pages "daka/views/staff"
)

// StatisticsPage shows the figures of a range of days.
func (h Handlers) StatisticsPage(r Request) error {
	schools, number, err := h.statisticsChoices(r)
	if err != nil {
		return err
	}
	content := pages.StatisticsContent{Schools: schools, Today: r.campaign.Today(h.Now()), Cutoff: h.BoardExports.Cutoff(r.campaign)}
	if content.Districts, err = h.Rankings.Districts(r.ctx, r.campaign); err != nil {
		return err
	}
	if r.campaign.Purged() {
		return web.Render(r, pages.PurgedStatistics(r.page(), content))
	}
	report, err := h.Statistics.Report(r.ctx, r.actor, r.campaign, web.Queried(r))
	status := http.StatusOK
	switch {
	case err == nil:
		content.Form, content.Report = statisticsForm(report.Filter), &report
		content.NotStarted = model.PageOf(report.NotStarted(), number)
	case problem.Is(err, problem.Unavailable):
		content.Form, content.Delayed = filled(web.Queried(r)), true
	case web.IsUserError(err):
		content.Form, status = views.Form{Values: web.Queried(r), Problems: problem.All(err)}, http.StatusBadRequest
	default:
		return err
	}
	return web.RenderStatus(r, status, pages.Statistics(r.page(), content))
}

// ArrivalsPage lists one day's check-ins in order of arrival.
func (h Handlers) ArrivalsPage(r Request) error {
	schools, number, err := h.statisticsChoices(r)
	if err != nil {
		return err
	}
	arrivals, err := h.Statistics.Arrivals(r.ctx, r.actor, r.campaign, web.Queried(r), number)
	if web.IsUserError(err) {
		form := views.Form{Values: web.Queried(r), Problems: problem.All(err)}
		return web.RenderStatus(r, http.StatusBadRequest, pages.Arrivals(r.page(), form, schools, nil))
	}
	if err != nil {
		return err
	}
	return web.Render(r, pages.Arrivals(r.page(), statisticsForm(arrivals.Filter), schools, &arrivals))
}

// statisticsChoices returns the schools that the actor may choose from, and the page number.
func (h Handlers) statisticsChoices(r Request) ([]model.School, int, error) {
	schools, err := h.Statistics.Schools(r.ctx, r.actor, r.campaign)
	if err != nil {
		return nil, 0, err
	}
	number, err := r.pageNumber()
	return schools, number, err
}

func statisticsForm(filter statistics.Filter) views.Form {
	return filled(map[string]string{
		"from": filter.From.String(), "to": filter.To.String(), "day": filter.From.String(), "school": views.ID(filter.School.ID),
	})
}

// DownloadStatistics sends one table of the statistics page.
func (h Handlers) DownloadStatistics(r Request) error {
	table := r.Param("table")
	return r.downloadToRead(table, func(out sheet.Writer) error {
		return h.Statistics.Export(r.ctx, r.actor, r.campaign, table, web.Queried(r), out)
	})
}

// DownloadArrivals sends one day's check-ins.
func (h Handlers) DownloadArrivals(r Request) error {
	return r.downloadToRead("arrivals", func(out sheet.Writer) error {
		return h.Statistics.ExportArrivals(r.ctx, r.actor, r.campaign, web.Queried(r), out)
	})
}

// DownloadBoard sends one whole board.
func (h Handlers) DownloadBoard(r Request) error {
	if err := r.actor.RequireAdministrator(); err != nil {
		return err
	}
	kind, err := rankings.ParseKind(r.QueryParam("board"))
	if err != nil {
		return err
	}
	if err := campaigns.RefuseIfPurged(r.campaign); err != nil && kind.Unit() == rankings.Student {
		return err
	}
	asked := rankings.ExportRequest{
		Kind: kind, Period: r.QueryParam("period"), District: r.QueryParam("district"), Division: r.QueryParam("division"),
		AllColumns: r.QueryParam("all_columns") != "",
	}
	cutoff := h.BoardExports.Cutoff(r.campaign).Format("as-of-2006-01-02-1504")
	name := []string{string(kind), asked.Period, asked.District, asked.Division, cutoff}
	name = slices.DeleteFunc(name, func(part string) bool { return part == "" })
	return r.download(strings.Join(name, "-"), func(out sheet.Writer) error {
		return h.BoardExports.Write(r.ctx, r.actor, r.campaign, asked, out, nil)
	})
}

// DownloadCheckins sends every check-in of the campaign.
func (h Handlers) DownloadCheckins(r Request) error {
	if r.QueryParam("format") == "xlsx" {
		if err := h.Statistics.CheckLedgerFitsWorkbook(r.ctx, r.actor, r.campaign.ID); err != nil {
			return err
		}
	}
	return r.download("checkins", func(out sheet.Writer) error {
		if r.QueryParam("all_columns") != "" {
			return h.CheckinFiles.ExportAllColumns(r.ctx, r.actor, r.campaign, out, nil)
		}
		return h.CheckinFiles.Export(r.ctx, r.actor, r.campaign, out, nil)
	})
}
