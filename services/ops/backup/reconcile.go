package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daka/services/platform/secret"
	"daka/services/storage/store"
)

// RestoreOptions say where else a restore finds notes, and which it must not apply.
type RestoreOptions struct {
	Notes  []string // files or folders
	Except []string // ids of notes
}

// Report says what a restore did.
type Report struct {
	Summary
	Searched     []string // the folders and files in which it looked for notes
	Found        []NotesFile
	Skipped      []string // why each other notes file or folder was skipped
	Later        int      // the notes that the backup didn't have
	Unknown      int      // further notes, of acts that only a newer program knows
	Repeated     []Repeated
	BeforeNoting bool // the backup was taken before the installation made notes
}

// NotesFile is a file of this installation's notes.
type NotesFile struct {
	Path       string
	Written    time.Time
	Unreadable int // lines
}

// Reconciler applies the restore notes of later acts to a database that was just loaded from a backup.
type Reconciler struct {
	RestoreOptions
	File    *File
	DataDir string // the absolute path of the data folder that is restored into
	Now     time.Time
	Report  Report

	format notesFormat
	files  [][]entry // the entries of each file that was read
}

// Apply finds the notes, repeats those acts that the database lacks, and ends every staff session.
func (r *Reconciler) Apply(ctx context.Context, tx *store.Tx) error {
	keys, err := secret.New(r.File.Secret)
	if err != nil {
		return err
	}
	installation, err := tx.Installation(ctx)
	if err != nil {
		return fmt.Errorf("reading the restored installation: %w", err)
	}
	r.format = notesFormat{keys: keys, installationID: installation.ID}
	known, err := tx.KnownFolders(ctx)
	if err != nil {
		return fmt.Errorf("listing the known folders: %w", err)
	}
	if err := r.search(known); err != nil {
		return err
	}
	later, unknown, err := notesMissingFrom(ctx, tx.Queries, slices.Concat(r.files...))
	if err != nil {
		return err
	}
	for _, id := range r.Except {
		if !slices.ContainsFunc(later, func(note store.RestoreNote) bool { return note.ID == id }) {
			return fmt.Errorf("--except: no note after this backup has the id %q", id)
		}
	}
	r.Report.Later = len(later)
	r.Report.Unknown = unknown
	r.Report.BeforeNoting = !r.File.hasNotes
	if r.Report.Repeated, err = replay(ctx, tx, keys, r.Now, later, r.Except); err != nil {
		return err
	}
	if err := tx.NoteRestoreForReminders(ctx, r.Now.UnixMilli()); err != nil {
		return err
	}
	return tx.KeepBackupFoldersOf(ctx, r.DataDir)
}

// search reads the notes beside the backup, in both data folders, in the known folders, and wherever earlier restores went.
func (r *Reconciler) search(known []string) error {
	for _, path := range r.Notes {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("--notes: %w", err)
		}
	}
	beside, err := filepath.Abs(filepath.Dir(r.File.file.Name()))
	if err != nil {
		return err
	}
	places := append(slices.Clone(r.Notes), beside)
	if filepath.Base(beside) == DefaultFolder { // its data folder may have been moved
		places = append(places, filepath.Dir(beside))
	}
	if err := r.searchPlaces(slices.Concat(places, withDefaultFolder(r.DataDir), withDefaultFolder(r.File.DataDir), known)); err != nil {
		return err
	}
	return r.followForwarding()
}

// searchPlaces reads the notes in each file or folder that hasn't been searched yet.
func (r *Reconciler) searchPlaces(places []string) error {
	for _, path := range places {
		place, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		if !slices.Contains(r.Report.Searched, place) {
			r.Report.Searched = append(r.Report.Searched, place)
			r.readPlace(place)
		}
	}
	return nil
}

func withDefaultFolder(dataDir string) []string {
	if dataDir == "" {
		return nil
	}
	return []string{dataDir, filepath.Join(dataDir, DefaultFolder)}
}

func (r *Reconciler) readPlace(place string) {
	if info, err := os.Stat(place); err == nil && !info.IsDir() {
		r.readFile(place)
		return
	}
	files, err := os.ReadDir(place)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.Report.Skipped = append(r.Report.Skipped, err.Error())
	}
	for _, file := range files {
		if strings.HasPrefix(file.Name(), notesPrefix) && strings.HasSuffix(file.Name(), notesSuffix) {
			r.readFile(filepath.Join(place, file.Name()))
		}
	}
}

func (r *Reconciler) readFile(path string) {
	info, err := os.Stat(path)
	if err != nil {
		r.Report.Skipped = append(r.Report.Skipped, err.Error())
		return
	}
	entries, unreadable, err := r.format.read(path)
	switch {
	case err != nil:
		r.Report.Skipped = append(r.Report.Skipped, err.Error())
	case len(entries) == 0:
		r.Report.Skipped = append(r.Report.Skipped, path+" is another installation's, or wholly damaged")
	default:
		r.Report.Found = append(r.Report.Found, NotesFile{Path: path, Written: info.ModTime(), Unreadable: unreadable})
		r.files = append(r.files, entries)
	}
}

// notesMissingFrom returns the notes that a database lacks, without duplicates and oldest first. It compares IDs and not times,
// which clocks get wrong. Notes of acts that this program doesn't know are only counted.
func notesMissingFrom(ctx context.Context, q store.Queries, entries []entry) (missing []store.RestoreNote, unknown int, err error) {
	stored, err := q.RestoreNotes(ctx)
	if err != nil {
		return nil, 0, err
	}
	seen := map[string]bool{"": true} // an entry without an id is no note
	for _, note := range stored {
		seen[note.ID] = true
	}
	for _, e := range entries {
		switch {
		case seen[e.ID]:
		case slices.ContainsFunc(repetitions, func(r repetition) bool { return r.act == e.Act }):
			missing = append(missing, e.RestoreNote)
		default:
			unknown++
		}
		seen[e.ID] = true
	}
	slices.SortStableFunc(missing, func(a, b store.RestoreNote) int { return cmp.Compare(a.At, b.At) })
	return missing, unknown, nil
}
