package main

import (
	"cmp"
	"fmt"

	"daka/services"
	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/domain/normalize"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/school/onboarding"
	"daka/services/school/rollover"
	"daka/views"
	"daka/views/staff"
)

type importSchoolsCommand struct {
	campaignFlag
	fileFlags
	SamePerson []string `placeholder:"NUMBER" help:"Confirm that the accounts which these mobile numbers name already belong to the people in the file."`
	DryRun     bool     `help:"Say what would happen, and change nothing."`
}

func (c importSchoolsCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	source := onboarding.Source{Encoding: c.Encoding}
	if source.File, err = c.load(); err != nil {
		return err
	}
	plan, err := app.Onboarding.Plan(p.ctx, access.Operator(), campaign.ID, source)
	if err != nil {
		return err
	}
	for _, row := range plan.Skipped {
		fmt.Fprintln(p.stderr, "Passed over", views.English.InFile(row.Sheet, row.Line, views.English.PassedOver(row)))
	}
	if err := plan.Problems.Err(); err != nil {
		return err
	}
	p.printSchoolChanges(plan)
	if source.HolderKeys, err = c.holderKeys(p, plan); err != nil {
		return err
	}
	summary := fmt.Sprintf("%d new, %d in another district; coordinators: %d invited, %d with an account, %d unchanged",
		plan.NewSchools(), plan.Regrouped(), plan.Count(onboarding.Invited), plan.Count(onboarding.Appointed)+len(source.HolderKeys),
		plan.Count(onboarding.Unchanged))
	if waiting := plan.Count(onboarding.Unconfirmed) - len(source.HolderKeys); waiting > 0 {
		summary += fmt.Sprintf(", %d unconfirmed", waiting)
	}
	if c.DryRun {
		fmt.Fprintf(p.stdout, "Dry run: %s. Nothing was changed.\n", summary)
		return nil
	}
	if err := app.Onboarding.Import(p.ctx, access.Operator(), campaign.ID, source, confirm.To(plan.Digest())); err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Imported the schools: %s.\n", summary)
	if plan.Count(onboarding.Invited) > 0 {
		fmt.Fprintln(p.stderr, "A server with --smtp and --base-url mails the invitations. daka export invitations lists their links.")
	}
	if _, byHand := plan.Mails(); byHand > 0 {
		fmt.Fprintln(p.stderr, views.English.T("launch.by_hand"), "Add --all-columns to that export for their numbers.")
	}
	return nil
}

// holderKeys returns the keys of the lines that --same-person confirms, and names the lines that it leaves without a role.
func (c importSchoolsCommand) holderKeys(p *process, plan onboarding.Plan) (keys []string, err error) {
	confirmed := map[string]bool{}
	for _, typed := range c.SamePerson {
		number, ok := normalize.Mobile(typed)
		if !ok {
			return nil, fmt.Errorf("--same-person: %q isn't a mobile number", typed)
		}
		confirmed[number] = true
	}
	for _, line := range plan.Lines {
		switch {
		case line.Outcome != onboarding.Unconfirmed:
		case confirmed[line.Login]:
			keys = append(keys, line.Holder.Key())
		default:
			fmt.Fprintf(p.stderr, "%s. It gets no role in %s. If it belongs to %s, import again with --same-person %s.\n",
				staff.HolderText(views.English, line.Holder), line.School.Name, cmp.Or(line.Name, "the coordinator"), line.Login)
		}
	}
	return keys, nil
}

func (p *process) printSchoolChanges(plan onboarding.Plan) {
	for _, line := range plan.Lines {
		if line.Outcome == onboarding.NoLogin && line.Name != "" {
			fmt.Fprintf(p.stderr, "%s of %s has no email address or mobile number, and so isn't invited.\n", line.Name, line.School.Name)
		}
		if line.Outcome == onboarding.Administrator {
			fmt.Fprintf(p.stderr, "%s is an administrator, and so isn't invited to %s.\n", line.Login, line.School.Name)
		}
		if line.Unused != "" {
			fmt.Fprintln(p.stderr, views.English.T("staff_file.keeps_account", "Login", line.Login, "Value", line.Unused))
		}
		if line.BadNumber() != "" {
			fmt.Fprintln(p.stderr, views.English.T("staff_file.bad_number", "Login", line.Login, "Value", line.BadNumber()))
		}
		if line.Voids {
			fmt.Fprintln(p.stderr, views.English.T("staff_file.voids", "Email", line.Login))
		}
		if line.WasDistrict != "" && line.WasDistrict != line.School.District {
			fmt.Fprintf(p.stderr, "The district of %s changes from %s to %s.\n", line.School.Name, line.WasDistrict, line.School.District)
		}
	}
	for _, withdrawal := range plan.Withdrawals {
		fmt.Fprintln(p.stderr, views.English.T("staff_file.withdrawn", "Email", withdrawal.Login, "School", withdrawal.Place()))
	}
}

type exportInvitationsCommand struct {
	campaignFlag
	siteFlag
	AllColumns bool `help:"Add mobile."`
}

func (c exportInvitationsCommand) Run(p *process, app *services.App) error {
	origin, err := c.origin(p, app)
	if err != nil {
		return err
	}
	return c.export(p, func(campaign *model.Campaign, out sheet.Writer) error {
		return app.Onboarding.ExportInvitations(p.ctx, access.Operator(), campaign, onboarding.Audience{}, origin, c.AllColumns, out)
	})
}

type copyCampaignCommand struct {
	From     string `required:"" placeholder:"SLUG" help:"The campaign to copy."`
	Slug     string `required:"" help:"The new campaign's name in addresses."`
	Title    string `required:"" help:"Its title."`
	Start    string `required:"" placeholder:"DATE" help:"Its first day."`
	End      string `required:"" placeholder:"DATE" help:"Its last day, which is included."`
	Kind     string `placeholder:"daily|reading|quiz" help:"Its kind, if that differs. It then takes the people, with the kind's settings."`
	Excused  string `placeholder:"DATE~DATE,…" help:"Its days that need no check-in, such as 2026-10-01~2026-10-07,2026-12-25."`
	NextYear bool   `help:"Move classes up a grade, and leave out each school's top grade."`
	WithBank bool   `help:"Take the bank of questions along."`
	DryRun   bool   `help:"Say what would happen, and change nothing."`

	draftFlag
	nextYearFlags `embed:""`
}

func (c copyCampaignCommand) Run(p *process, app *services.App) error {
	from, err := app.Catalog.BySlug(p.ctx, c.From)
	if err != nil {
		if _, notFound := (campaignFlag{Campaign: c.From}).one(p); notFound != nil {
			return notFound // it lists the campaigns that exist
		}
		return err
	}
	form := campaigns.Form{"slug": c.Slug, "title": c.Title, "start": c.Start, "end": c.End, "kind": c.Kind, "excused": c.Excused}
	if c.WithBank {
		form[rollover.BankField] = "on"
	}
	plan, err := c.plan(p, from, form.AsDraft(c.Draft), c.NextYear)
	if err != nil {
		return err
	}
	if err := explainCopy(p, plan); err != nil {
		return err
	}
	summary := fmt.Sprintf("%d schools, %d classes, %d staff and %d students", plan.Schools, plan.Classes, plan.Staff, plan.Children)
	if c.DryRun {
		fmt.Fprintf(p.stdout, "Dry run: %s. Nothing was changed.\n", summary)
		return nil
	}
	if err := app.Rollover.Copy(p.ctx, access.Operator(), plan, confirm.Anything(), p.progress("Copying")); err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Created campaign %s, %s to %s, with %s.\n", plan.Campaign.Slug, plan.Campaign.First, plan.Campaign.Last, summary)
	p.noteDraft(&plan.Campaign)
	return nil
}
