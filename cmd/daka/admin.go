package main

import (
	"cmp"
	"fmt"
	"strings"

	"daka/services"
	"daka/services/access"
)

type resetAdminCommand struct {
	Email   string `arg:"" help:"The administrator's email address."`
	BaseURL string `name:"base-url" env:"DAKA_BASE_URL" placeholder:"URL" help:"The site's address (default: where it was last served)."`
}

func (c resetAdminCommand) Run(p *process, app *services.App) error {
	token, err := app.Accounts.RecoveryToken(p.ctx, access.Operator(), c.Email)
	if err != nil {
		return err
	}
	base := cmp.Or(strings.TrimRight(c.BaseURL, "/"), app.Installation.BaseURL, "http://127.0.0.1:8080")
	fmt.Fprintln(p.stderr, "This link works once, within three days:")
	fmt.Fprintln(p.stdout, base+"/admin/link/"+token)
	return nil
}
