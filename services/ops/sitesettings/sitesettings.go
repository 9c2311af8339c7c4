// Package sitesettings edits the settings of the whole site: its name, logo and privacy notice, its root files,
// and whether administrators need a second factor.
package sitesettings

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"daka/services/core/access"
	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/platform/editconflict"
	"daka/services/platform/input"
	"daka/services/platform/picture"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const (
	maxLine    = 120
	maxName    = 40
	maxPrivacy = 20_000
)

// Service changes the site's settings.
type Service struct {
	DB      *store.DB
	Catalog *campaigns.Catalog
	Now     func() time.Time
}

// FormOf returns the settings as form values.
func FormOf(site model.SiteSettings) editconflict.Values {
	return editconflict.Values{
		"site_name": site.Name, "site_contact": site.Contact, "site_icp": site.ICP, "site_police": site.Police,
		"site_privacy": site.Privacy, "site_privacy_english": site.PrivacyEnglish, "site_logo": site.LogoTag,
	}
}

func readNotice(check *input.Checker, field, typed string) string {
	notice := strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
	if utf8.RuneCountInString(notice) > maxPrivacy {
		check.Fail(field, "too_long", "Max", maxPrivacy)
	}
	return notice
}

// Save validates and stores the settings.
func (s *Service) Save(ctx context.Context, actor access.Actor, typed model.SiteSettings, logo picture.Change) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	var check input.Checker
	settings := model.SiteSettings{
		Name:    check.Optional("site_name", typed.Name, maxName),
		Contact: check.Optional("site_contact", typed.Contact, maxLine),
		Privacy: readNotice(&check, "site_privacy", typed.Privacy),
		ICP:     check.Optional("site_icp", typed.ICP, maxLine),
		Police:  check.Optional("site_police", typed.Police, maxLine),

		PrivacyEnglish: readNotice(&check, "site_privacy_english", typed.PrivacyEnglish),
	}
	fitted := logo.Fit(&check, "site_logo", picture.Logo)
	if err := check.Problems.Err(); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		before, err := tx.LockSiteSettings(ctx)
		if err != nil {
			return fmt.Errorf("locking the settings: %w", err)
		}
		if err := editconflict.Check(ctx, FormOf(before)); err != nil {
			return err
		}
		if err := tx.SaveSiteSettings(ctx, settings); err != nil {
			return fmt.Errorf("storing the settings: %w", err)
		}
		if logo.Wanted() {
			if err := tx.SaveLogo(ctx, fitted.Tag, fitted.Content); err != nil {
				return fmt.Errorf("storing the logo: %w", err)
			}
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "site_settings", 0, ""))
	})
}

// RequireSecondFactor sets whether administrators must have a second factor. Only an administrator who has one may require it.
func (s *Service) RequireSecondFactor(ctx context.Context, actor access.Actor, required bool) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if required && !actor.SecondFactor {
		return problem.New(problem.Conflict, "second_factor_first")
	}
	action := "second_factor_optional"
	if required {
		action = "second_factor_require"
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := tx.RequireSecondFactor(ctx, required); err != nil {
			return fmt.Errorf("storing the setting: %w", err)
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), action, 0, ""))
	})
}

// Logo returns the site's logo, which is public.
func (s *Service) Logo(ctx context.Context) ([]byte, error) {
	picture, err := s.DB.Logo(ctx)
	if errors.Is(err, store.ErrNotFound) {
		return nil, problem.New(problem.NotFound, "no_page")
	}
	return picture, err
}
