package main

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"daka/services"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/ops/demo"
	"daka/services/platform/problem"
)

// campaignFlag chooses a campaign.
type campaignFlag struct {
	Campaign string `placeholder:"SLUG" help:"The campaign. It may be left out if there is only one."`
}

// one returns the chosen campaign, or the only campaign if the flag is left out.
func (f campaignFlag) one(p *process) (*model.Campaign, error) {
	all := p.app.Catalog.All()
	slugs := make([]string, len(all))
	for i, campaign := range all {
		if campaign.Slug == f.Campaign || f.Campaign == "" && len(all) == 1 {
			return campaign, nil
		}
		slugs[i] = campaign.Slug
	}
	switch {
	case len(all) == 0:
		return nil, problem.New(problem.NotFound, "no_campaigns_yet", "Value", f.Campaign)
	case f.Campaign == "":
		return nil, problem.New(problem.Invalid, "choose_campaign", "Choices", strings.Join(slugs, ", "))
	default:
		return nil, problem.New(problem.NotFound, "unknown_campaign", "Value", f.Campaign, "Choices", strings.Join(slugs, ", "))
	}
}

// orAll returns the chosen campaign, or every campaign if the flag is left out.
func (f campaignFlag) orAll(p *process) ([]*model.Campaign, error) {
	if f.Campaign == "" {
		return p.app.Catalog.All(), nil
	}
	campaign, err := f.one(p)
	if err != nil {
		return nil, err
	}
	return []*model.Campaign{campaign}, nil
}

type createCampaignCommand struct {
	Slug      string `required:"" help:"The campaign's name in addresses, such as reading-2026."`
	Title     string `required:"" help:"The title that readers see."`
	Start     string `required:"" placeholder:"DATE" help:"The first day, such as 2026-12-01."`
	End       string `required:"" placeholder:"DATE" help:"The last day, which is included."`
	Zone      string `default:"Asia/Shanghai" help:"The time zone that decides what day it is."`
	MissedDay string `placeholder:"reset|keep" help:"Whether a missed day resets the overall score (default reset; with --kind, keep)."`
	Kind      string `placeholder:"daily|reading|quiz" help:"Start from the settings that suit a kind of campaign."`
	Divisions string `placeholder:"NAME=1-3,…" help:"Names for ranges of grades, such as 低年级=1-3,高年级=4-6,初中=7-9."`
	Excused   string `placeholder:"DATE~DATE,…" help:"Days that need no check-in, such as 2026-10-01~2026-10-07,2026-12-25."`

	MinNamedSchool string `placeholder:"N" help:"The fewest students of a school that public pages name (default 5)."`
	draftFlag
}

func (c createCampaignCommand) Run(p *process, app *services.App) (err error) {
	form := campaigns.NewForm()
	if c.Kind != "" {
		if form, err = campaigns.FormOfKind(c.Kind); err != nil {
			return err
		}
	}
	maps.Copy(form, campaigns.Form{
		"slug": c.Slug, "title": c.Title, "start": c.Start, "end": c.End, "zone": c.Zone,
		"missed_day": cmp.Or(c.MissedDay, form["missed_day"]), "divisions": c.Divisions, "excused": c.Excused,
		"min_named_school": cmp.Or(c.MinNamedSchool, form["min_named_school"]),
	})
	campaign, err := app.Campaigns.Create(p.ctx, access.Operator(), form.AsDraft(c.Draft))
	if err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Created campaign %s, %s to %s.\n", campaign.Slug, campaign.First, campaign.Last)
	p.noteDraft(campaign)
	return nil
}

type seedCommand struct {
	Campaign string `required:"" placeholder:"SLUG" help:"The slug of the new campaign."`
	Students int    `default:"2000" help:"How many students."`
	Schools  int    `default:"30" help:"How many schools."`
	Days     int    `default:"21" help:"How many days lie behind it."`
}

func (c seedCommand) Run(p *process, app *services.App) error {
	size := demo.Size{Students: c.Students, Schools: c.Schools, Days: c.Days}
	if err := app.Demo.Seed(p.ctx, c.Campaign, size, p.progress("Inventing check-ins")); err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Created campaign %s: %d invented students in %d schools, with %d days behind them.\n",
		c.Campaign, c.Students, c.Schools, c.Days)
	return nil
}
