package services

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"

	"daka/services/domain/model"
	"daka/services/ops/backup"
	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// Backup writes an installation to path. Unlike Open, it neither creates nor migrates one, so a
// mistyped folder yields no empty backup, and a new program can save an old database before an upgrade.
func Backup(ctx context.Context, config Config, path string) (backup.Summary, error) {
	db, err := connectInstalled(ctx, config)
	if err != nil {
		return backup.Summary{}, err
	}
	defer db.Close()
	keys, installation, err := identify(ctx, db, config)
	if err != nil {
		return backup.Summary{}, err
	}
	backups, err := newBackups(db, keys, installation, config)
	if err != nil {
		return backup.Summary{}, err
	}
	summary, err := backups.Take(ctx, path)
	if err != nil {
		return summary, err
	}
	// Make sure that a notes file exists. Without one, a restore couldn't tell that nothing was taken away after the backup.
	hasNotes, err := db.HasRestoreNotes(ctx)
	if err != nil {
		return summary, fmt.Errorf("looking for restore notes: %w", err)
	}
	if !hasNotes {
		return summary, nil
	}
	if err := backups.CopyNotes(ctx); err != nil {
		slog.Warn("the backup is written, but the notes for restores aren't in every folder", "error", err)
	}
	return summary, nil
}

func newBackups(db *store.DB, keys *secret.Keys, installation model.Installation, config Config) (*backup.Service, error) {
	dataDir, err := filepath.Abs(config.DataDir)
	if err != nil {
		return nil, err
	}
	backups := &backup.Service{
		DB: db, Keys: keys, InstallationID: installation.ID, DataDir: dataDir, Now: config.Now, FreeSpace: backup.FreeSpace,
	}
	if config.Backups != nil {
		if backups.Plan, err = config.Backups.Resolve(dataDir, db.IsSQLite()); err != nil {
			return nil, err
		}
	}
	return backups, nil
}
