package main

import (
	"fmt"

	"daka/services"
	"daka/services/core/access"
	"daka/services/staff/accounts"
	"daka/views"
	"daka/views/staff"
)

type resetAdminCommand struct {
	Login      string `arg:"" name:"email" help:"The administrator's email address or mobile number."`
	SamePerson bool   `help:"Confirm that the account which this number names already is the administrator's."`
	siteFlag
}

func (c resetAdminCommand) Run(p *process, app *services.App) error {
	origin, err := c.origin(p, app)
	if err != nil {
		return err
	}
	holder, asks, err := app.Accounts.RecoveryHolder(p.ctx, access.Operator(), c.Login)
	if err != nil {
		return err
	}
	if asks && !c.SamePerson {
		return fmt.Errorf("%s; if that is the person you mean, add --same-person", staff.HolderText(views.English, holder))
	}
	token, err := app.Accounts.RecoveryToken(p.ctx, access.Operator(), c.Login)
	if err != nil {
		return err
	}
	fmt.Fprintln(p.stderr, "This link works once, within three days:")
	fmt.Fprintln(p.stdout, accounts.LinkAt(origin, token))
	return nil
}
