package main

import (
	"fmt"
	"strings"
	"time"

	"daka/services"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/sheet"
	"daka/views"
)

// export writes one of a campaign's tables to standard output.
func (f campaignFlag) export(p *process, write func(*model.Campaign, sheet.Writer) error) error {
	campaign, err := f.one(p)
	if err != nil {
		return err
	}
	out := sheet.NewCSV(p.stdout)
	if err := write(campaign, out); err != nil {
		return err
	}
	return out.Close()
}

// exportRecords is export for a table of students' records. A purge leaves it empty, and one that is under way would leave a part of it.
func (f campaignFlag) exportRecords(p *process, write func(*model.Campaign, sheet.Writer) error) error {
	return f.export(p, func(campaign *model.Campaign, out sheet.Writer) error {
		switch purging, err := p.app.Results.Purging(p.ctx, campaign); {
		case err != nil:
			return err
		case purging:
			return campaigns.RefuseIfPurged(campaign)
		case campaign.Purged():
			fmt.Fprintln(p.stderr, "This campaign's personal data was purged, so no student or check-in is left to export.",
				"The boards of classes, schools and districts are kept.")
		}
		return write(campaign, out)
	})
}

type exportRosterCommand struct{ campaignFlag }

func (c exportRosterCommand) Run(p *process, app *services.App) error {
	return c.exportRecords(p, func(campaign *model.Campaign, out sheet.Writer) error {
		return app.Rosters.Export(p.ctx, access.Operator(), campaign.ID, out)
	})
}

type exportCheckinsCommand struct {
	campaignFlag
	AllColumns bool `help:"Add name, record, source and counts. An import then finds every student."`
}

func (c exportCheckinsCommand) Run(p *process, app *services.App) error {
	return c.exportRecords(p, func(campaign *model.Campaign, out sheet.Writer) error {
		if c.AllColumns {
			return app.CheckinFiles.ExportAllColumns(p.ctx, access.Operator(), campaign, out, p.progress("Exporting"))
		}
		return app.CheckinFiles.Export(p.ctx, access.Operator(), campaign, out, p.progress("Exporting"))
	})
}

func boardNames() string {
	var names []string
	for _, kind := range rankings.Kinds() {
		names = append(names, string(kind))
	}
	return strings.Join(names, ", ")
}

type exportBoardCommand struct {
	campaignFlag
	Board      string `default:"students" help:"${boards}."`
	Period     string `default:"overall" help:"overall, day, week, month, or one such as 2026-12-25, 2026-W52 or 2026-12."`
	District   string `help:"Rank only this district."`
	Division   string `help:"Count only this division's students."`
	AllColumns bool   `help:"Add as_of, the cut-off."`
}

func (c exportBoardCommand) Run(p *process, app *services.App) error {
	kind, err := rankings.ParseKind(c.Board)
	if err != nil {
		return err
	}
	export := c.export
	if kind.Unit() == rankings.Student {
		export = c.exportRecords
	}
	return export(p, func(campaign *model.Campaign, out sheet.Writer) error {
		asked := rankings.ExportRequest{Kind: kind, Period: c.Period, District: c.District, Division: c.Division, AllColumns: c.AllColumns}
		cutoff := app.BoardExports.Cutoff(campaign)
		if err := app.BoardExports.Write(p.ctx, access.Operator(), campaign, asked, out, p.progress("Ranking")); err != nil {
			return err
		}
		fmt.Fprintf(p.stderr, "As of %s.\n", cutoff.Format(time.RFC3339))
		return nil
	})
}

type exportReviewCommand struct {
	campaignFlag
	Lang string `default:"en" enum:"en,zh-CN" help:"The language of the evidence: en or zh-CN."`
}

func (c exportReviewCommand) Run(p *process, app *services.App) error {
	locale, _ := views.Choose(c.Lang)
	return c.exportRecords(p, func(campaign *model.Campaign, out sheet.Writer) error {
		return app.Review.Export(p.ctx, access.Operator(), campaign, locale.Evidence(campaign.Zone), out)
	})
}
