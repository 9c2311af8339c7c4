package main

import (
	"daka/services"
	"daka/services/access"
	"daka/services/rankings"
	"daka/services/sheet"
	"daka/services/store"
)

// export writes one of a campaign's tables to standard output.
func (f campaignFlag) export(p *process, write func(*store.Campaign, sheet.Writer) error) error {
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

type exportRosterCommand struct{ campaignFlag }

func (c exportRosterCommand) Run(p *process, app *services.App) error {
	return c.export(p, func(campaign *store.Campaign, out sheet.Writer) error {
		return app.Rosters.Export(p.ctx, access.Operator(), campaign.ID, out)
	})
}

type exportCheckinsCommand struct {
	campaignFlag
	AllColumns bool `help:"Add name, record, source and counts. An import then finds every student."`
}

func (c exportCheckinsCommand) Run(p *process, app *services.App) error {
	return c.export(p, func(campaign *store.Campaign, out sheet.Writer) error {
		if c.AllColumns {
			return app.Checkins.ExportAllColumns(p.ctx, access.Operator(), campaign, out, p.progress("Exporting"))
		}
		return app.Checkins.Export(p.ctx, access.Operator(), campaign, out, p.progress("Exporting"))
	})
}

type exportBoardCommand struct {
	campaignFlag
	Board  string `default:"students" help:"students, schools or per-student."`
	Period string `default:"overall" help:"overall, day, week, month, or one such as 2026-12-25, 2026-W52 or 2026-12."`
}

func (c exportBoardCommand) Run(p *process, app *services.App) error {
	kind, err := rankings.ParseKind(c.Board)
	if err != nil {
		return err
	}
	return c.export(p, func(campaign *store.Campaign, out sheet.Writer) error {
		return app.BoardExports.Export(p.ctx, access.Operator(), campaign, kind, c.Period, out, p.progress("Ranking"))
	})
}
