package main

import (
	"fmt"

	"daka/services"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/views"
)

// draftFlag makes a new campaign a draft.
type draftFlag struct {
	Draft bool `help:"Make it a draft, which only its staff see until daka campaign publish."`
}

func (p *process) noteDraft(campaign *model.Campaign) {
	if campaign.Draft {
		fmt.Fprintf(p.stderr, "It is a draft, which only its staff see. To publish it: daka campaign publish --campaign %s\n", campaign.Slug)
	}
}

type publishCampaignCommand struct{ campaignFlag }

func (c publishCampaignCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	if !campaign.Draft {
		fmt.Fprintf(p.stdout, "Campaign %s is already public.\n", campaign.Slug)
		return nil
	}
	checks, err := app.Today.Checks(p.ctx, access.Operator(), campaign)
	if err != nil {
		return err
	}
	for _, check := range views.English.Checks(checks) {
		if check.Warning != "" {
			fmt.Fprintln(p.stderr, "Warning:", check.Warning)
		}
	}
	if err := app.Campaigns.Publish(p.ctx, access.Operator(), campaign.ID); err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Published campaign %s.\n", campaign.Slug)
	return nil
}

type archiveCampaignCommand struct {
	campaignFlag
	Undo bool `help:"Put an archived campaign back on the lists."`
}

func (c archiveCampaignCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	change, done := app.Campaigns.Archive, "Archived campaign %s. Its addresses keep working.\n"
	if c.Undo {
		change, done = app.Campaigns.Unarchive, "Campaign %s is not archived any more.\n"
	}
	if err := change(p.ctx, access.Operator(), campaign.ID); err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, done, campaign.Slug)
	return nil
}

type deleteCampaignCommand struct{ campaignFlag }

func (c deleteCampaignCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	finished, err := app.Campaigns.Delete(p.ctx, access.Operator(), campaign.ID, campaign.Slug)
	if err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Deleted campaign %s.\n", campaign.Slug)
	if !finished {
		fmt.Fprintln(p.stderr, "Redis or the database didn't answer, so some of its data is left. daka serve will remove it.")
	}
	return nil
}
