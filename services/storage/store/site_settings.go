package store

import (
	"context"

	"daka/services/domain/model"
)

// SiteSettings returns the site's settings.
func (q Queries) SiteSettings(ctx context.Context) (model.SiteSettings, error) {
	site, err := one(ctx, q, func(s *model.SiteSettings) []any {
		return []any{
			&s.Name, &s.Contact, &s.Privacy, &s.ICP, &s.Police, &s.LogoTag, &s.PrivacyEnglish, &s.SecondFactorRequired, &s.BackupsKeptFor,
		}
	},
		`SELECT name, contact, privacy, icp, police, logo_tag, privacy_english, second_factor_required, `+backupsKeptFor+` FROM site_settings`)
	if err != nil {
		return site, err
	}
	site.WeChat, err = q.weChatAccount(ctx)
	return site, err
}

// SaveSiteSettings stores all but the logo, the service account and the rule for second factors, and expires every public page.
func (tx *Tx) SaveSiteSettings(ctx context.Context, s model.SiteSettings) error {
	if err := tx.exec(ctx, `UPDATE campaigns SET revision = revision + 1`); err != nil {
		return err
	}
	return tx.exec(ctx, `
		UPDATE site_settings SET name = $1, contact = $2, privacy = $3, icp = $4, police = $5, privacy_english = $6`,
		s.Name, s.Contact, s.Privacy, s.ICP, s.Police, s.PrivacyEnglish)
}

// LockSiteSettings returns the site's settings, and locks them against other writers.
func (tx *Tx) LockSiteSettings(ctx context.Context) (model.SiteSettings, error) {
	if err := tx.exec(ctx, `UPDATE site_settings SET name = name`); err != nil {
		return model.SiteSettings{}, err
	}
	return tx.SiteSettings(ctx)
}

// Logo returns the logo's file.
func (q Queries) Logo(ctx context.Context) ([]byte, error) {
	return one(ctx, q, singleColumn[[]byte], `SELECT logo FROM site_settings`)
}

// SaveLogo stores a logo, or with an empty tag removes it.
func (tx *Tx) SaveLogo(ctx context.Context, tag string, file []byte) error {
	return tx.exec(ctx, `UPDATE site_settings SET logo_tag = $1, logo = $2`, tag, file)
}

func rootFileFields(f *model.RootFile) []any { return []any{&f.Name, &f.Content} }

// RootFiles lists the root files.
func (q Queries) RootFiles(ctx context.Context) ([]model.RootFile, error) {
	return all(ctx, q, rootFileFields, `SELECT name, content FROM root_files ORDER BY name`)
}

// SaveRootFile adds or replaces a root file.
func (tx *Tx) SaveRootFile(ctx context.Context, file model.RootFile) error {
	return tx.exec(ctx, `
		INSERT INTO root_files (name, content) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET content = excluded.content`, file.Name, file.Content)
}

// DeleteRootFile removes a root file, if there is one of that name.
func (tx *Tx) DeleteRootFile(ctx context.Context, name string) error {
	return tx.dropNoted(ctx, RootFileDeleted, `name = $1`, name)
}
