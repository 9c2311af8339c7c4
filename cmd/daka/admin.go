package main

import (
	"fmt"

	"daka/services"
	"daka/services/core/access"
	"daka/services/staff/accounts"
)

type resetAdminCommand struct {
	Login string `arg:"" help:"The administrator's email address."`
	siteFlag
}

func (c resetAdminCommand) Run(p *process, app *services.App) error {
	origin, err := c.origin(p, app)
	if err != nil {
		return err
	}
	token, err := app.Accounts.RecoveryToken(p.ctx, access.Operator(), c.Login)
	if err != nil {
		return err
	}
	fmt.Fprintln(p.stderr, "This link works once, within three days:")
	fmt.Fprintln(p.stdout, accounts.LinkAt(origin, token))
	return nil
}
