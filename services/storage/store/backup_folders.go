package store

import (
	"context"
	"fmt"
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

// KnownFolders lists every server's folders for backups, and their data folders.
func (q Queries) KnownFolders(ctx context.Context) ([]string, error) {
	return all(ctx, q, singleColumn[string], `SELECT path FROM backup_folders UNION SELECT data_dir FROM backup_folders ORDER BY 1`)
}

// KeepBackupFoldersOf forgets the folders of every other data folder.
func (tx *Tx) KeepBackupFoldersOf(ctx context.Context, dataDir string) error {
	return tx.exec(ctx, `DELETE FROM backup_folders WHERE data_dir <> $1`, dataDir)
}

// LastExpiredDeletion returns the time of the latest deletion whose copies must be gone by now, or 0.
func (q Queries) LastExpiredDeletion(ctx context.Context, now int64) (int64, error) {
	return one(ctx, q, singleColumn[int64], `SELECT coalesce(max(at), 0) FROM restore_notes WHERE copies_expire_at BETWEEN 1 AND $1`, now)
}

// PurgedCopiesExpireAt returns when the last scheduled backup that holds a purged campaign's students must be gone, or 0.
func (q Queries) PurgedCopiesExpireAt(ctx context.Context, campaignID int64) (int64, error) {
	notes, err := all(ctx, q, noteFields, `SELECT `+noteColumns+` FROM restore_notes WHERE act = $1`, string(CampaignPurged))
	var last int64
	for _, note := range notes {
		if note.Subject.IDs[0] == campaignID {
			last = max(last, note.CopiesExpireAt)
		}
	}
	return last, err
}

// Size returns the bytes that the database takes on its disk.
func (q Queries) Size(ctx context.Context) (int64, error) {
	if q.dialect == postgres {
		return one(ctx, q, singleColumn[int64], `SELECT pg_database_size(current_database())`)
	}
	return one(ctx, q, singleColumn[int64], `SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()`)
}

// IsSQLite reports whether the database is a file in the data folder.
func (db *DB) IsSQLite() bool { return db.dialect == sqlite }

// Location tells apart the databases that may be used with one data folder. It holds no password.
func (db *DB) Location() string {
	if db.postgres == nil {
		return db.Name()
	}
	return fmt.Sprintf("%s:%d/%s/%s", db.postgres.Host, db.postgres.Port, db.postgres.Database, db.postgres.RuntimeParams["search_path"])
}
