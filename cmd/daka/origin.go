package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/url"
	"strings"

	"daka/services"
	"daka/services/platform/input"
)

// parseBaseURL returns the value of --base-url without a final slash. It may be empty.
func parseBaseURL(flag string) (string, error) {
	origin := strings.TrimRight(flag, "/")
	if flag == "" {
		return "", nil
	}
	base, err := url.Parse(origin)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || origin != base.Scheme+"://"+base.Host {
		return "", fmt.Errorf("--base-url: %q isn't an address such as https://daka.example.com, without a path", flag)
	}
	return origin, nil
}

// unreachable says why families can't open an origin, or is empty if they can.
func unreachable(origin string) string {
	switch input.ReachOf(origin) {
	case input.SameMachine:
		return origin + ", which works only on this machine"
	case input.SameNetwork:
		return origin + ", which works only inside this network"
	default:
		return ""
	}
}

// siteFlag is the --base-url flag of the commands that print links.
type siteFlag struct {
	BaseURL string `name:"base-url" env:"DAKA_BASE_URL" placeholder:"URL" help:"The site's address (default: where it was last served)."`
}

// origin returns the start of the links that a command prints, and warns if others can't open them.
func (f siteFlag) origin(p *process, app *services.App) (string, error) {
	given, err := parseBaseURL(f.BaseURL)
	if err != nil {
		return "", err
	}
	origin := cmp.Or(given, app.Installation.BaseURL, "http://127.0.0.1:8080")
	if where := unreachable(origin); where != "" {
		fmt.Fprintf(p.stderr, "Warning: links lead to %s. Give the public address with --base-url.\n", where)
	}
	return origin, nil
}

// warnAboutAddress warns if --base-url is missing or isn't public. address is the URL in the server's greeting.
func (c serveCommand) warnAboutAddress(log *slog.Logger, address string) {
	switch where := unreachable(address); {
	case c.BaseURL == "" && c.SMTP != "":
		log.Warn("mail waits until --base-url gives the site's public address; for a trial on this machine, add --base-url " + address)
	case c.Demo || where == "":
	case c.BaseURL == "":
		log.Warn("no --base-url: slips and links may lead to " + where)
	default:
		log.Warn("--base-url: slips and links lead to " + where)
	}
}
