// Package publisher holds the settings of the whole site.
package publisher

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"image"
	_ "image/jpeg" // a format of logos
	_ "image/png"  // a format of logos
	"strings"
	"time"
	"unicode/utf8"

	"daka/services/access"
	"daka/services/campaigns"
	"daka/services/input"
	"daka/services/store"
)

const (
	maxLine      = 120
	maxName      = 40
	maxPrivacy   = 20_000
	maxLogoBytes = 200 << 10
	maxLogoSide  = 4000
)

// Service changes the site's settings.
type Service struct {
	DB      *store.DB
	Catalog *campaigns.Catalog
	Now     func() time.Time
}

// Logo is what to do with the logo. The zero value leaves it as it is.
type Logo struct {
	File   []byte
	Remove bool
}

// Save stores the settings as typed.
func (s *Service) Save(ctx context.Context, actor access.Actor, typed store.SiteSettings, logo Logo) error {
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
	tag := logoTag(&check, logo.File)
	if err := check.Problems.Err(); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := tx.SaveSiteSettings(ctx, settings); err != nil {
			return err
		}
		if tag != "" || logo.Remove {
			if err := tx.SaveLogo(ctx, tag, logo.File); err != nil {
				return err
			}
		}
		return tx.Audit(ctx, actor.Did(s.Now(), "site_settings", 0, ""))
	})
}

// logoTag takes PNG and JPEG only: an SVG can hold scripts.
func logoTag(check *input.Checker, file []byte) string {
	if len(file) == 0 {
		return ""
	}
	picture, _, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil || len(file) > maxLogoBytes || max(picture.Width, picture.Height) > maxLogoSide {
		check.Fail("site_logo", "bad_logo", "Max", maxLogoBytes>>10, "Side", maxLogoSide)
	}
	sum := sha256.Sum256(file)
	return hex.EncodeToString(sum[:6])
}
