package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"daka/services"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/confirm"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/platform/sheet"
	"daka/views"
)

type importQuestionsCommand struct {
	campaignFlag
	fileFlags
	Division  string   `placeholder:"D" help:"The division of the questions that name none (default everyone)."`
	Draw      string   `placeholder:"N" help:"Deal the bank, so that every day without questions of its own asks N from it."`
	SkipBad   bool     `help:"Leave out the rows and sheets with errors, and import the rest."`
	LeaveOut  []string `sep:"none" placeholder:"PLACE" help:"A sheet, a row, or SHEET!ROW, that isn't imported. May be repeated."`
	TakeIn    []string `sep:"none" placeholder:"SHEET" help:"A hidden or example sheet that is imported all the same. May be repeated."`
	Column    []string `placeholder:"NAME=LETTER" help:"Map the columns yourself, as in question=B,answer=G,A=C,B=D."`
	HeaderRow int      `placeholder:"N" help:"With --column, the row of the headers (default none)."`
	DryRun    bool     `help:"Say what would happen, and change nothing."`
}

// headers turns --column into the fields of the page's mapping, for all sheets.
func (c importQuestionsCommand) headers() (map[int]sheet.Header, error) {
	form := map[string]string{}
	var names []string
	for _, key := range tasks.BankColumnKeys() {
		names = append(names, strings.TrimPrefix(views.English.T("column."+key), "option "))
	}
	for _, pair := range c.Column {
		name, letter, _ := strings.Cut(pair, "=")
		at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
		number, err := excelize.ColumnNameToNumber(letter)
		if at < 0 || err != nil {
			return nil, fmt.Errorf("--column %q needs a name, = and a column's letter; the names are %s", pair, strings.Join(names, ", "))
		}
		form[tasks.ColumnField(0, tasks.BankColumnKeys()[at])] = strconv.Itoa(number - 1)
		form[tasks.HeaderRowField(0)] = strconv.Itoa(c.HeaderRow)
	}
	headers, err := tasks.ParseMappings(form)
	if err != nil || c.HeaderRow != 0 && len(c.Column) == 0 {
		return nil, errors.New("--column must name the question's column and no column twice, and --header-row is from 0 to 1000")
	}
	return headers, nil
}

func (c importQuestionsCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	options := tasks.BankOptions{Encoding: c.Encoding, Division: c.Division, Draw: c.Draw, LeaveOut: c.LeaveOut, TakeIn: c.TakeIn}
	if options.Headers, err = c.headers(); err != nil {
		return err
	}
	file, err := c.load()
	if err != nil {
		return err
	}
	plan, err := app.Tasks.PlanBankImport(p.ctx, access.Operator(), campaign, file, options)
	if err != nil {
		return err
	}
	p.printBankPlan(plan)
	summary := fmt.Sprintf("%d new, %d already in the bank", len(plan.New), plan.Known+len(plan.OtherKey))
	nothingRead := len(plan.New)+plan.Known+len(plan.OtherKey) == 0
	switch faults := plan.Problems; {
	case len(faults) == 0:
	case nothingRead && slices.ContainsFunc(plan.Sheets, func(s tasks.BankSheet) bool { return s.Unread }):
		fmt.Fprintln(p.stderr, "Nothing was imported. To map the columns yourself, add --column and --header-row.")
		return faults
	case !c.SkipBad:
		fmt.Fprintf(p.stderr, "Nothing was imported. To leave out what follows and import the rest (%s), add --skip-bad.\n", summary)
		return faults
	default:
		for _, fault := range faults {
			fmt.Fprintln(p.stderr, "Left out", views.English.Problem(fault))
		}
		summary += fmt.Sprintf(", %d left out for errors", len(faults))
	}
	if nothingRead {
		return problem.New(problem.Invalid, "bank_file_empty")
	}
	if c.DryRun {
		fmt.Fprintf(p.stdout, "Dry run: %s. Nothing was changed.\n", summary)
	} else {
		if err := app.Tasks.ImportBank(p.ctx, access.Operator(), campaign, plan, c.SkipBad, confirm.Anything()); err != nil {
			return err
		}
		fmt.Fprintf(p.stdout, "Imported the questions: %s.\n", summary)
	}
	if plan.Deal != nil {
		fmt.Fprintln(p.stdout, views.English.Problem(plan.Deal.Summary()))
		for _, warning := range plan.Deal.Warnings() {
			fmt.Fprintln(p.stdout, views.English.Problem(warning))
		}
	}
	return nil
}

// printBankPlan prints all that a file holds besides new questions.
func (p *process) printBankPlan(plan tasks.BankPlan) {
	english := views.English
	out := bufio.NewWriter(p.stderr)
	defer out.Flush()
	for _, tab := range plan.Sheets {
		if tab.Name != "" || tab.Guessed {
			fmt.Fprintln(out, english.BankSheet(tab))
		}
	}
	for _, part := range plan.Skipped {
		fmt.Fprintln(out, "Passed over", english.InFile(part.Sheet, part.Line, english.PassedOver(part)))
	}
	for _, q := range plan.OtherKey {
		fmt.Fprintln(out, english.InFile(q.Sheet, q.Line, "“"+input.Excerpt(q.Prompt)+"” is in the bank with another answer, which stays."))
	}
	for _, q := range plan.Unshuffled() {
		fmt.Fprintln(out, english.InFile(q.Sheet, q.Line, "“"+input.Excerpt(q.Prompt)+"” won't be shuffled, lest an option turn false."))
	}
}

type exportQuestionsCommand struct {
	campaignFlag
	AllColumns bool `help:"Add fixed, the options that keep their place."`
	Part       int  `placeholder:"N" help:"Which part to write, of a bank that is too large for one file."`
}

func (c exportQuestionsCommand) Run(p *process, app *services.App) error {
	return c.export(p, func(campaign *model.Campaign, out sheet.Writer) error {
		title := func(column string) string { return views.English.T("column." + column) }
		export, err := app.Tasks.ExportBank(p.ctx, access.Operator(), campaign, c.AllColumns, title)
		if err != nil {
			return err
		}
		parts := export.Parts()
		if c.Part < 0 || c.Part > len(parts) || c.Part == 0 && len(parts) > 1 {
			return fmt.Errorf("so that each file can be imported again, this bank is written in parts: give --part from 1 to %d", len(parts))
		}
		for _, row := range parts[max(c.Part, 1)-1] {
			out.Row(row...)
		}
		if export.Struck > 0 {
			fmt.Fprintf(p.stderr, "Struck questions are left out: %d.\n", export.Struck)
		}
		if export.Pictures > 0 {
			fmt.Fprintf(p.stderr, "Questions whose picture the file can't hold: %d.\n", export.Pictures)
		}
		return nil
	})
}
