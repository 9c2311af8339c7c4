package main

import (
	"fmt"
	"os"

	"daka/services"
	"daka/services/core/access"
	"daka/services/domain/skipped"
	"daka/services/platform/confirm"
	"daka/services/platform/sheet"
	"daka/services/school/rosters"
	"daka/views"
)

// fileFlags name a spreadsheet.
type fileFlags struct {
	File     string `arg:"" help:"An xlsx, xls, CSV or tab-separated file."`
	Encoding string `placeholder:"NAME" help:"The encoding of a text file, such as gb18030 (default UTF-8)."`
}

func (f fileFlags) load() ([]byte, error) {
	file, err := os.Open(f.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return sheet.Load(file)
}

type importRosterCommand struct {
	campaignFlag
	fileFlags
	School   string   `placeholder:"NAME" help:"The school of a file that has no such column."`
	Moves    string   `enum:"ask,confirm,new" default:"ask" help:"What to do with a row that resembles an absent student: ask (stop and say so), confirm (move the student) or new (add another)."`
	Renames  string   `enum:"ask,confirm,new" default:"ask" help:"What to do with a student's number under another name, or their name with another long number: ask (stop and say so), confirm (the same child) or new (another child)."`
	LeaveOut []string `sep:"none" placeholder:"PLACE" help:"A sheet, or a row as SHEET!ROW, that isn't students. May be repeated."`
	TakeIn   []string `sep:"none" placeholder:"PLACE" help:"A sheet or a row that is passed over, but is students. May be repeated."`
	DryRun   bool     `help:"Say what would happen, and change nothing."`
}

func (c importRosterCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	file, err := c.load()
	if err != nil {
		return err
	}
	options := rosters.ReadOptions{Encoding: c.Encoding, School: c.School, LeaveOut: c.LeaveOut, TakeIn: c.TakeIn}
	plan, err := app.Rosters.Plan(p.ctx, access.Operator(), campaign.ID, file, options)
	if err != nil {
		return err
	}
	p.printSkipped(plan, c.DryRun)
	if err := plan.Problems.Err(); err != nil {
		return err
	}
	answers := map[string]rosters.Answer{"confirm": rosters.SameChild, "new": rosters.OtherChild}
	plan.Resolve(func(rosters.Match) rosters.Answer { return answers[c.Renames] })
	if c.Moves != "ask" {
		plan.Decide(func(rosters.Match) bool { return c.Moves == "confirm" })
	}
	summary := fmt.Sprintf("%d new, %d changed, %d moved, %d unchanged",
		len(plan.New), len(plan.Changed), len(plan.Moved), len(plan.Unchanged))
	if c.DryRun {
		fmt.Fprintf(p.stdout, "Dry run: %s, %d proposed moves. Nothing was changed.\n", summary, len(plan.Proposed))
		p.printSideEffects(plan)
		if questions := plan.Undecided().Err(); questions != nil {
			p.report(questions)
		}
		return nil
	}
	if err := app.Rosters.Apply(p.ctx, access.Operator(), plan, confirm.Anything(), p.progress("Importing")); err != nil {
		return err
	}
	fmt.Fprintf(p.stdout, "Imported the roster: %s.\n", summary)
	p.printSideEffects(plan)
	unnamed, err := app.Rosters.Unnamed(p.ctx, access.Operator(), campaign)
	if err != nil {
		return err
	}
	for _, note := range views.English.UnnamedNotes(campaign, unnamed) {
		fmt.Fprintln(p.stderr, note)
	}
	return nil
}

type importCheckinsCommand struct {
	campaignFlag
	fileFlags
}

func (c importCheckinsCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	file, err := c.load()
	if err != nil {
		return err
	}
	result, err := app.CheckinFiles.Import(p.ctx, access.Operator(), campaign, file, c.Encoding, p.progress("Importing"))
	if err != nil {
		return err
	}
	for _, name := range result.Hidden {
		fmt.Fprintf(p.stderr, "Passed over sheet “%s”: %s\n", name, reason(skipped.ReasonHidden))
	}
	fmt.Fprintf(p.stdout, "Imported the check-ins: %d new, %d already known.\n", result.Added, result.Known)
	if result.OutsideWindow > 0 {
		fmt.Fprintf(p.stdout, "%d of them lie outside the campaign's dates, and count only if those are widened.\n",
			result.OutsideWindow)
	}
	return nil
}
