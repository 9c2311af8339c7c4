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
	entries, tag := make([]entry, len(notes)), s.databaseTag()
	for i, note := range notes {
		entries[i] = entry{RestoreNote: note, Database: tag}
	}
	return entries
}

// notesFolders lists the data folder, and those of its folders for backups that exist.
func (s *Service) notesFolders(ctx context.Context) ([]string, error) {
	folders, err := s.backupFolders(ctx)
	folders = slices.DeleteFunc(folders, func(dir string) bool { return dir == s.DataDir })
	return append([]string{s.DataDir}, folders...), err
}

// WriteNotes adds the notes of a transaction to the files. A failure can't undo the act, so it is only logged; CopyNotes makes up for it.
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

// copyState is how many notes the database had, and how long a file was, when the file last lacked none.
type copyState struct{ notes, bytes int64 }

// CopyNotes adds to each file the notes that it lacks: those of other servers, and those that a crash or a full disk kept out.
func (s *Service) CopyNotes(ctx context.Context) error {
	count, err := s.DB.CountRestoreNotes(ctx)
	if err != nil {
		return err
	}
	folders, err := s.notesFolders(ctx)
	for _, dir := range folders {
		err = errors.Join(err, s.complete(ctx, s.notesFormat().pathIn(dir), count))
	}
	return err
}

func (s *Service) complete(ctx context.Context, path string, count int64) error {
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

// CatchUp does what a restore does if the database was put back by other means, such as a copied file or pg_restore.
// That shows in the data folder: it has notes that this very database wrote, and no longer has.
func (s *Service) CatchUp(ctx context.Context) error {
	// The file is read first, since a note enters it only after its commit.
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
	if err != nil || len(lost) == 0 {
		return err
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
