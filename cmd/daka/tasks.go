package main

import (
	"errors"
	"fmt"

	"daka/services"
	"daka/services/activity/tasks"
	"daka/services/core/access"
	"daka/services/platform/confirm"
	"daka/services/platform/problem"
	"daka/views"
)

type importTasksCommand struct {
	campaignFlag
	fileFlags
	Remark bool `help:"Agree that attempts are marked again where the file corrects or strikes a question."`
}

func (c importTasksCommand) Run(p *process, app *services.App) error {
	campaign, err := c.one(p)
	if err != nil {
		return err
	}
	file := tasks.File{Encoding: c.Encoding}
	if c.Remark {
		file.Answer = confirm.Anything()
	}
	if file.Content, err = c.load(); err != nil {
		return err
	}
	imported, err := app.Tasks.ImportFile(p.ctx, access.Operator(), campaign, file)
	if preview, ok := errors.AsType[*tasks.Unconfirmed](err); ok {
		fmt.Fprintln(p.stderr, "Nothing was imported. To agree to the following, add --remark.")
		printTaken(p, preview.Taken)
		return preview.Summary()
	}
	if err != nil {
		return err
	}
	printTaken(p, imported.Taken)
	for _, part := range imported.Skipped {
		fmt.Fprintln(p.stderr, "Passed over", views.English.InFile(part.Sheet, part.Line, views.English.PassedOver(part)))
	}
	fmt.Fprintf(p.stdout, "Imported the tasks: %d.\n", imported.Tasks)
	return nil
}

func printTaken(p *process, taken problem.List) {
	for _, note := range taken {
		fmt.Fprintln(p.stderr, views.English.Problem(note))
	}
}
