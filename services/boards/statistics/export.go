package statistics

import (
	"context"
	"math"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/civil"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

// workbookRows is how many rows an Excel sheet holds below a header.
const workbookRows = 1<<20 - 1

var tables = map[string]func(Report, sheet.Writer){
	"days":          writeDays,
	"participation": writeParticipation,
	"runs":          writeRuns,
	"not-started":   writeNotStarted,
}

// Export writes one table of a report: days, participation, runs or not-started.
func (s *Service) Export(
	ctx context.Context, actor access.Actor, campaign *model.Campaign, table string, form Form, out sheet.Writer,
) error {
	if _, err := s.schoolOfFigures(ctx, actor, campaign, ""); err != nil {
		return err
	}
	write := tables[table]
	if write == nil {
		return problem.New(problem.NotFound, "no_page")
	}
	report, err := s.Report(ctx, actor, campaign, form)
	if err != nil {
		return err
	}
	if err := s.DB.Audit(ctx, actor.AuditEntry(s.Now(), "export_statistics", campaign.ID, table+" "+report.String())); err != nil {
		return err
	}
	write(report, out)
	return nil
}

// CheckLedgerFitsWorkbook refuses a ledger that is too long for an Excel sheet, before the user has waited for the export.
func (s *Service) CheckLedgerFitsWorkbook(ctx context.Context, actor access.Actor, campaignID int64) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	tooLong, err := s.DB.HasMoreEntriesThan(ctx, campaignID, workbookRows)
	if err != nil {
		return err
	}
	if tooLong {
		return problem.New(problem.Invalid, "statistics_workbook_full", "Max", workbookRows)
	}
	return nil
}

// withGranted returns a row's cells, followed by granted if the report has any granted day.
func (r Report) withGranted(granted any, cells ...any) []any {
	if r.Granted == 0 {
		return cells
	}
	return append(cells, granted)
}

func writeDays(report Report, out sheet.Writer) {
	out.Row(report.withGranted("granted", "day", "checkins")...)
	for i, checkins := range report.PerDay {
		out.Row(report.withGranted(report.GrantedPerDay[i], (report.From + civil.Day(i)).String(), checkins)...)
	}
}

func writeParticipation(report Report, out sheet.Writer) {
	out.Row(report.withGranted("granted", "school", "district", "enrolled", "participants", "percent", "checkins")...)
	for _, s := range report.Schools {
		out.Row(report.withGranted(s.Granted, s.Name, s.District, s.Enrolled, s.Participants, math.Round(10*s.Percent())/10, s.Checkins)...)
	}
}

func writeRuns(report Report, out sheet.Writer) {
	out.Row("longest_run", "students")
	for i, students := range report.Runs {
		out.Row(i+1, students)
	}
}

func writeNotStarted(report Report, out sheet.Writer) {
	out.Row("school", "district", "enrolled")
	for _, s := range report.NotStarted() {
		out.Row(s.Name, s.District, s.Enrolled)
	}
}
