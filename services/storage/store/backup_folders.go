package store

import (
	"context"
	"time"
)

// backupsKeptFor is the longest time, in milliseconds, that any server keeps a scheduled backup. It is 0 if none takes any.
const backupsKeptFor = `(SELECT coalesce(max(kept_for), 0) FROM backup_folders)`

// SaveBackupFolder records that the server of a data folder keeps backups in path.
func (tx *Tx) SaveBackupFolder(ctx context.Context, dataDir, path string, keptFor time.Duration) error {
	return tx.exec(ctx, `
		INSERT INTO backup_folders (data_dir, path, kept_for) VALUES ($1, $2, $3)
		ON CONFLICT (data_dir, path) DO UPDATE SET kept_for = excluded.kept_for`, dataDir, path, keptFor.Milliseconds())
}

// BackupFolders lists the folders that the server of a data folder has ever kept backups in.
func (q Queries) BackupFolders(ctx context.Context, dataDir string) ([]string, error) {
	return all(ctx, q, singleColumn[string], `SELECT path FROM backup_folders WHERE data_dir = $1 ORDER BY path`, dataDir)
}

// KnownFolders lists every server's backup folders and data folder.
func (q Queries) KnownFolders(ctx context.Context) ([]string, error) {
	return all(ctx, q, singleColumn[string], `SELECT path FROM backup_folders UNION SELECT data_dir FROM backup_folders ORDER BY 1`)
}

// KeepBackupFoldersOf forgets the backup folders of all data folders but one.
func (tx *Tx) KeepBackupFoldersOf(ctx context.Context, dataDir string) error {
	return tx.exec(ctx, `DELETE FROM backup_folders WHERE data_dir <> $1`, dataDir)
}

// LastExpiredDeletion returns the time of the latest deletion whose data must be gone from the backups by now, or 0.
func (q Queries) LastExpiredDeletion(ctx context.Context, now int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT coalesce(max(at), 0) FROM restore_notes WHERE copies_expire_at BETWEEN 1 AND $1`, now)
}

// PurgedCopiesExpireAt returns when the last scheduled backup that holds a purged campaign's students must be gone, or 0.
func (q Queries) PurgedCopiesExpireAt(ctx context.Context, campaignID int64) (int64, error) {
	notes, err := all(ctx, q, noteFields, `SELECT `+noteColumns+` FROM restore_notes WHERE act = $1`, string(CampaignPurged))
	if err != nil {
		return 0, err
	}
	var last int64
	for _, note := range notes {
		if note.Subject.IDs[0] == campaignID {
			last = max(last, note.CopiesExpireAt)
		}
	}
	return last, nil
}
