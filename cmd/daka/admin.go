package main

import (
	"cmp"
	"fmt"
	"strings"

	"daka/services"
	"daka/services/access"
	"daka/services/accounts"
)

type resetAdminCommand struct {
	Email string `arg:"" help:"The administrator's email address."`
	siteFlag
}

// siteFlag says where links lead.
type siteFlag struct {
	BaseURL string `name:"base-url" env:"DAKA_BASE_URL" placeholder:"URL" help:"The site's address (default: where it was last served)."`
}

func (f siteFlag) origin(app *services.App) string {
	return cmp.Or(strings.TrimRight(f.BaseURL, "/"), app.Installation.BaseURL, "http://127.0.0.1:8080")
}

func (c resetAdminCommand) Run(p *process, app *services.App) error {
	token, err := app.Accounts.RecoveryToken(p.ctx, access.Operator(), c.Email)
	if err != nil {
		return err
	}
	fmt.Fprintln(p.stderr, "This link works once, within three days:")
	fmt.Fprintln(p.stdout, accounts.LinkAt(c.origin(app), token))
	return nil
}
