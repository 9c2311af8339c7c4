package main

import (
	"fmt"
	"time"

	"daka/services"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write. An earlier backup there is replaced."`
}

func (c backupCommand) Run(p *process) error {
	summary, err := services.Backup(p.ctx, p.config, c.File)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(p.stdout, "Wrote %d rows to %s.\n"+
		"The file holds the installation's secret and children's personal data. Whoever reads it can sign in as anyone.\n",
		summary.Rows, c.File)
	return err
}

type restoreCommand struct {
	File string `arg:"" help:"A file that daka backup wrote."`
}

func (c restoreCommand) Run(p *process) error {
	summary, err := services.Restore(p.ctx, p.config, c.File)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(p.stdout, "Restored %d rows, as they were at %s. A server rebuilds the boards when it starts.\n",
		summary.Rows, summary.TakenAt.Format(time.RFC3339))
	return err
}
