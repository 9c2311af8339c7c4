// Package publisher holds the settings of the whole site.
package publisher

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"daka/services/access"
	"daka/services/campaigns"
	"daka/services/input"
	"daka/services/picture"
	"daka/services/store"
)

const (
	maxLine      = 120
	maxName      = 40
	maxPrivacy   = 20_000
	maxLogoBytes = 200 << 10
)

// Service changes the site's settings.
type Service struct {
	DB      *store.DB
	Catalog *campaigns.Catalog
	Now     func() time.Time
}

// Save stores the settings as typed.
func (s *Service) Save(ctx context.Context, actor access.Actor, typed store.SiteSettings, logo picture.Change) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	var check input.Checker
	settings := store.SiteSettings{
		Name:    check.Optional("site_name", typed.Name, maxName),
		Contact: check.Optional("site_contact", typed.Contact, maxLine),
		Privacy: strings.TrimSpace(strings.ReplaceAll(typed.Privacy, "\r\n", "\n")),
		ICP:     check.Optional("site_icp", typed.ICP, maxLine),
		Police:  check.Optional("site_police", typed.Police, maxLine),
	}
	if utf8.RuneCountInString(settings.Privacy) > maxPrivacy {
		check.Fail("site_privacy", "too_long", "Max", maxPrivacy)
	}
	tag := logo.Tag(&check, "site_logo", maxLogoBytes)
	if err := check.Problems.Err(); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := tx.SaveSiteSettings(ctx, settings); err != nil {
			return err
		}
		if logo.Wanted() {
			if err := tx.SaveLogo(ctx, tag, logo.File); err != nil {
				return err
			}
		}
		return tx.Audit(ctx, actor.Did(s.Now(), "site_settings", 0, ""))
	})
}
