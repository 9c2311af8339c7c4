package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"time"

	"daka/services/storage/store"
)

func (s *Service) notesFormat() notesFormat {
	return notesFormat{keys: s.Keys, installationID: s.InstallationID}
}

func (s *Service) databaseTag() []byte { return s.Keys.Hash("database location", s.DB.Location())[:6] }

func (s *Service) entriesOf(notes []store.RestoreNote) []entry {
	tag := s.databaseTag()
	entries := make([]entry, len(notes))
	for i, note := range notes {
		entries[i] = entry{RestoreNote: note, Database: tag}
	}
	return entries
}

// notesFolders lists the folders that hold a notes file: the data folder, and the backup folders that exist.
// It returns the data folder even with an error, so that callers can still write there.
func (s *Service) notesFolders(ctx context.Context) ([]string, error) {
	folders, err := s.backupFolders(ctx)
	folders = slices.DeleteFunc(folders, func(dir string) bool { return dir == s.DataDir })
	return append([]string{s.DataDir}, folders...), err
}

// WriteNotes appends a committed transaction's notes to the files. A failure can't undo the commit, so it is only logged.
// CopyNotes adds the missing notes later.
func (s *Service) WriteNotes(ctx context.Context, notes []store.RestoreNote) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	folders, err := s.notesFolders(ctx)
	for _, dir := range folders {
		err = errors.Join(err, s.notesFormat().append(s.notesFormat().pathIn(dir), s.entriesOf(notes)))
	}
	if err != nil {
		slog.Warn("a note for restores is in the database, but not yet in every folder", "error", err)
	}
}

// copyState records the database's count of notes and a file's size, from when the file was last known to be complete.
type copyState struct{ notes, bytes int64 }

// CopyNotes adds the missing notes to each file: other servers' notes, and any that a crash or a full disk kept out.
func (s *Service) CopyNotes(ctx context.Context) error {
	count, err := s.DB.CountRestoreNotes(ctx)
	if err != nil {
		return err
	}
	folders, err := s.notesFolders(ctx)
	for _, dir := range folders {
		err = errors.Join(err, s.completeNotesFile(ctx, s.notesFormat().pathIn(dir), count))
	}
	return err
}

func (s *Service) completeNotesFile(ctx context.Context, path string, count int64) error {
	if info, err := os.Stat(path); err == nil {
		now := copyState{notes: count, bytes: info.Size()}
		if before, _ := s.copied.Load(path); before == now {
			return nil
		}
	}
	entries, _, err := s.notesFormat().read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	store.MakePrivate(path)
	notes, err := s.DB.RestoreNotes(ctx)
	if err != nil {
		return err
	}
	present := make(map[string]bool, len(entries))
	for _, e := range entries {
		present[e.ID] = true
	}
	notes = slices.DeleteFunc(notes, func(note store.RestoreNote) bool { return present[note.ID] })
	if len(notes) > 0 || len(entries) == 0 {
		if err := s.notesFormat().append(path, s.entriesOf(notes)); err != nil {
			return err
		}
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	s.copied.Store(path, copyState{notes: count, bytes: info.Size()})
	return nil
}

// CatchUp repeats the lost acts if the database was rolled back without daka restore, as by a copied file or pg_restore.
// It detects that from the data folder's notes file, which then has notes that this database wrote and no longer holds.
func (s *Service) CatchUp(ctx context.Context) error {
	// The file is read before the database, since a note enters the file only after its commit.
	entries, _, err := s.notesFormat().read(s.notesFormat().pathIn(s.DataDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("reading the notes for restores: %w", err)
	}
	tag := s.databaseTag()
	entries = slices.DeleteFunc(entries, func(e entry) bool { return !bytes.Equal(e.Database, tag) })
	lost, _, err := notesMissingFrom(ctx, s.DB.Queries, entries)
	if err != nil {
		return fmt.Errorf("reading the database's restore notes: %w", err)
	}
	if len(lost) == 0 {
		return nil
	}
	var repeated []Repeated
	err = s.DB.Write(ctx, func(tx *store.Tx) error {
		if err := tx.SkipIDs(ctx); err != nil {
			return err
		}
		repeated, err = replay(ctx, tx, s.Keys, s.Now(), lost, nil)
		return err
	})
	if err != nil {
		return fmt.Errorf("repeating the acts that the database has lost: %w", err)
	}
	slog.Warn("the database is older than its notes: all staff are signed out, and the later acts are repeated", "notes", len(lost))
	for _, r := range repeated {
		slog.Warn("repeated", "act", r.Label, "count", r.Count, "next", r.Advice, "of", r.Subjects)
	}
	return nil
}
