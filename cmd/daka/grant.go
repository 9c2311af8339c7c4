package main

import (
	"cmp"
	"fmt"
	"strings"

	"daka/services"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/school/daygrants"
	"daka/views"
)

type grantCommand struct {
	campaignFlag
	Day      string  `required:"" placeholder:"DATE" help:"The day, such as 2026-09-16."`
	District *string `placeholder:"NAME" help:"Only this district. Without a district or a school, the whole city."`
	School   *string `placeholder:"NAME" help:"Only this school."`
	Class    *string `placeholder:"NAME" help:"Only this class of the school."`
	Reason   string  `required:"" placeholder:"TEXT" help:"The reason, which families see."`
	Reverse  bool    `help:"Take back the grant that was made for this day and area."`
	DryRun   bool    `help:"Say what would happen, and change nothing."`
}

// Validate refuses an empty area, as from a script's unset variable, which would otherwise widen the grant.
func (c grantCommand) Validate() error {
	for flag, value := range map[string]*string{"district": c.District, "school": c.School, "class": c.Class} {
		if value != nil && strings.TrimSpace(*value) == "" {
			return fmt.Errorf("--%s is empty", flag)
		}
	}
	return nil
}

func (c grantCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	text := func(flag *string) string { return *cmp.Or(flag, new(string)) }
	form := daygrants.Form{Day: c.Day, District: text(c.District), SchoolName: text(c.School), Class: text(c.Class), Reason: c.Reason}
	if c.Reverse {
		return c.reverse(p, app, campaign, form)
	}
	var plan daygrants.Plan
	if c.DryRun {
		plan, err = app.DayGrants.Preview(p.ctx, access.Operator(), campaign, form)
	} else {
		plan, err = app.DayGrants.Grant(p.ctx, access.Operator(), campaign, form, confirm.Anything(), p.progress("Granting"))
	}
	if err != nil {
		return err
	}
	c.print(p, "Granted", "grant", plan.Grant, plan.Receivers, views.English.DayGrantNotes(campaign, plan))
	return nil
}

func (c grantCommand) reverse(p *process, app *services.App, campaign *model.Campaign, form daygrants.Form) error {
	id, err := app.DayGrants.Find(p.ctx, access.Operator(), campaign, form)
	if err != nil {
		return err
	}
	var reversal daygrants.Reversal
	if c.DryRun {
		reversal, err = app.DayGrants.PreviewReversal(p.ctx, access.Operator(), campaign, id)
	} else {
		reversal, err = app.DayGrants.Reverse(p.ctx, access.Operator(), campaign, id, c.Reason, p.progress("Reversing"))
	}
	if err != nil {
		return err
	}
	c.print(p, "Took back", "take back", reversal.Grant, reversal.Losers, views.English.ReversalNotes(reversal))
	if c.DryRun {
		return nil
	}
	held, err := app.Rewards.CountOnHold(p.ctx, campaign.ID, reversal.Grant.SchoolID)
	if held > 0 {
		fmt.Fprintln(p.stderr, views.English.T("warning.claims_on_hold", "Count", held))
	}
	return err
}

func (c grantCommand) print(p *process, did, wouldDo string, grant model.DayGrant, students int, notes []string) {
	what := fmt.Sprintf("%s for %s: %s.",
		grant.Day, cmp.Or(grant.Place, "the whole city"), views.English.T("today.students", "Count", students))
	if c.DryRun {
		fmt.Fprintf(p.stdout, "Dry run: would %s %s Nothing was changed.\n", wouldDo, what)
	} else {
		fmt.Fprintln(p.stdout, did, what)
	}
	for _, note := range notes {
		fmt.Fprintln(p.stdout, note)
	}
}
