package staff

import (
	"slices"

	"daka/handlers/web"
	"daka/services/outcome/report"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	pages "daka/views/staff"
)

// ReportPage shows the report of the campaign, a district or a school.
func (h Handlers) ReportPage(r Request) error {
	whole, err := h.Reports.Report(r.ctx, r.actor, r.campaign, web.Queried(r))
	if err != nil {
		return err
	}
	return web.Render(r, pages.Report(r.page(), whole))
}

// DownloadReport sends the report as a file, or with ?table one of its tables.
func (h Handlers) DownloadReport(r Request) error {
	whole, err := h.Reports.Report(r.ctx, r.actor, r.campaign, web.Queried(r))
	if err != nil {
		return err
	}
	if whole.Missing() {
		return web.Redirect(r, r.admin().Report())
	}
	name := "report"
	if asked := r.QueryParam("table"); asked != "" {
		name += "-" + asked
		whole.Tables = slices.DeleteFunc(whole.Tables, func(table report.Table) bool { return table.Name != asked })
		if len(whole.Tables) == 0 {
			return problem.New(problem.NotFound, "no_page")
		}
	}
	return r.download(name, func(out sheet.Writer) error {
		for _, row := range pages.ReportSheet(r.page(), whole) {
			out.Row(row...)
		}
		return nil
	})
}
