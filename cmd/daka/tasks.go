package main

import (
	"errors"
	"fmt"

	"daka/services"
	"daka/services/access"
	"daka/services/tasks"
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
	file := tasks.File{Encoding: c.Encoding, Agreed: c.Remark}
	if file.Content, err = c.load(); err != nil {
		return err
	}
	count, err := app.Tasks.ImportFile(p.ctx, access.Operator(), campaign, file)
	if _, unconfirmed := errors.AsType[*tasks.Unconfirmed](err); unconfirmed {
		fmt.Fprintln(p.stderr, "Nothing was imported. To agree to the following, add --remark.")
	}
	if err == nil {
		fmt.Fprintf(p.stdout, "Imported the tasks: %d.\n", count)
	}
	return err
}
