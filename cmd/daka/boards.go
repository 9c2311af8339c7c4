package main

import (
	"fmt"
	"slices"

	"daka/services"
	"daka/services/boards/rankings"
	"daka/services/core/access"
	"daka/services/domain/model"
)

type rebuildCommand struct{ campaignFlag }

func (c rebuildCommand) Run(p *process, app *services.App) error {
	campaigns, err := c.orAll(p)
	if err != nil {
		return err
	}
	if err := app.Bulk.Finish(p.ctx); err != nil {
		return err
	}
	for _, campaign := range campaigns {
		if err := app.Rewards.Recount(p.ctx, campaign.ID); err != nil {
			return err
		}
		if err := app.Tasks.RegradeAll(p.ctx, campaign.ID); err != nil {
			return err
		}
		result := "rebuilt the boards in Redis"
		switch {
		case campaign.Final():
			result = "its results are final, and need no boards"
		case p.config.RedisURL != "":
			err = app.BoardUpdater.Rebuild(p.ctx, campaign.ID, p.progress(campaign.Slug))
		default:
			err = app.BoardUpdater.RequestRebuild(p.ctx, access.Operator(), campaign.ID)
			result = "asked the server to rebuild its boards; one that isn't running does so when it starts"
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(p.stdout, "%s: %s.\n", campaign.Slug, result)
	}
	return nil
}

type verifyCommand struct{ campaignFlag }

func (c verifyCommand) Run(p *process, app *services.App) error {
	const maxShown = 20
	campaigns, err := c.orAll(p)
	if err != nil {
		return err
	}
	differences := 0
	for _, campaign := range campaigns {
		report, err := verify(p, app, campaign)
		if err != nil {
			return fmt.Errorf("%s: %w", campaign.Slug, err)
		}
		for _, line := range report.Compared {
			fmt.Fprintf(p.stdout, "%s: compared %s\n", campaign.Slug, line)
		}
		for _, line := range report.Differences[:min(len(report.Differences), maxShown)] {
			fmt.Fprintf(p.stdout, "%s: DIFFERENT: %s\n", campaign.Slug, line)
		}
		differences += len(report.Differences)
	}
	if differences > 0 {
		return fmt.Errorf("differences found: %d; daka rebuild makes marks and boards anew, and final results must be reopened", differences)
	}
	fmt.Fprintf(p.stdout, "No differences. Campaigns checked: %d.\n", len(campaigns))
	return nil
}

func verify(p *process, app *services.App, campaign *model.Campaign) (rankings.Verification, error) {
	report, err := app.BoardUpdater.VerifyLedger(p.ctx, campaign.ID)
	if err != nil {
		return report, err
	}
	miscounts, err := app.Rewards.Verify(p.ctx, campaign.ID)
	if err != nil {
		return report, err
	}
	wrongGrades, err := app.Tasks.Verify(p.ctx, campaign.ID)
	if err != nil {
		return report, err
	}
	report.Compared = append(report.Compared, "each reward's count of claims with the claims", "each attempt's marks with its task's answers")
	report.Differences = slices.Concat(report.Differences, miscounts, wrongGrades)
	var boards rankings.Verification
	switch {
	case campaign.Final():
		boards, err = app.BoardUpdater.VerifyResults(p.ctx, campaign.ID)
	case p.config.RedisURL == "":
		boards.Compared = []string{"no boards: without --redis only the server has them; daka rebuild has it fill them anew from the ledger"}
	default:
		boards, err = app.BoardUpdater.VerifyBoards(p.ctx, campaign.ID, p.progress(campaign.Slug))
	}
	if err != nil {
		return report, err
	}
	report.Compared = append(report.Compared, boards.Compared...)
	report.Differences = append(report.Differences, boards.Differences...)
	return report, nil
}
