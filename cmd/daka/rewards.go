package main

import (
	"fmt"

	"daka/services"
	"daka/services/activity/rewards"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/picture"
	"daka/services/platform/sheet"
)

type addRewardCommand struct {
	campaignFlag
	Title      string `required:"" help:"The title that students see."`
	Cost       string `required:"" placeholder:"N" help:"The cost in credits, which may be 0."`
	Stock      string `required:"" placeholder:"N" help:"How many there are."`
	PerStudent string `default:"1" placeholder:"N" help:"How many one student may claim (default 1)."`
	MinDays    string `default:"0" placeholder:"N" help:"The days that a student must have checked in."`
	MinRun     string `default:"0" placeholder:"N" help:"The run that a student must have reached."`
	OpensAt    string `placeholder:"TIME" help:"When claims open, in the campaign's zone, such as 2026-12-25T19:00. Without it, at once."`
}

func (c addRewardCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	id, err := app.Rewards.Add(p.ctx, access.Operator(), campaign, rewards.Form{
		"title": c.Title, "cost": c.Cost, "stock": c.Stock, "per_student": c.PerStudent,
		"min_days": c.MinDays, "min_run": c.MinRun, "opens_at": c.OpensAt,
	}, picture.Change{})
	if err != nil {
		return err
	}
	fmt.Fprintln(p.stdout, id)
	return nil
}

type exportClaimsCommand struct{ campaignFlag }

func (c exportClaimsCommand) Run(p *process, app *services.App) error {
	return c.exportRecords(p, func(campaign *model.Campaign, out sheet.Writer) error {
		return app.Rewards.Export(p.ctx, access.Operator(), campaign, out)
	})
}
