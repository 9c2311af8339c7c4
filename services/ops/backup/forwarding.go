package backup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WriteForwarding appends a forwarding entry with the new data folder to each notes file that was read,
// so that a second restore of the same backup also finds the notes that are written there.
func (r *Reconciler) WriteForwarding() {
	address := []entry{{RestoredInto: r.DataDir, RestoredAt: r.Now.UnixMilli()}}
	for _, file := range r.Report.Found {
		if filepath.Dir(file.Path) != r.DataDir {
			_ = r.format.append(file.Path, address) // the file may be on a read-only medium
		}
	}
}

// followForwarding reads the notes in the data folders of earlier restores. It skips a folder if the installation carried on
// elsewhere after that restore: the restore was then a rehearsal, and its deletions must not be repeated.
func (r *Reconciler) followForwarding() error {
	visited := map[string]bool{"": true}
	for i := 0; i < len(r.files); i++ { // r.files grows during the loop
		for _, e := range r.files[i] {
			dir := e.RestoredInto
			if visited[dir] || slices.Contains(r.Report.Searched, dir) {
				continue
			}
			visited[dir] = true
			there := Reconciler{format: r.format}
			if err := there.searchPlaces(withDefaultFolder(dir)); err != nil {
				return err
			}
			if !r.notedWithout(dir, slices.Concat(there.files...)) && !r.backedUpWithout(dir) {
				if err := r.searchPlaces(withDefaultFolder(dir)); err != nil {
					return err
				}
			} else if len(there.files) > 0 {
				r.Report.Skipped = append(r.Report.Skipped, fmt.Sprintf("%s looks like a rehearsal, since the installation carried on "+
					"elsewhere after the restore into it. If it was in real use, restore again with --notes and that folder.", dir))
			}
		}
	}
	return nil
}

// notedWithout reports whether a file has a note, after its forwarding entry to dir, that dir's own entries (there) lack.
// A note that dir has too proves nothing: dir may have written it into a backup folder that it took over.
func (r *Reconciler) notedWithout(dir string, there []entry) bool {
	has := map[string]bool{"": true} // an entry without an id is no note
	for _, e := range there {
		has[e.ID] = true
	}
	return slices.ContainsFunc(r.files, func(entries []entry) bool {
		address := slices.IndexFunc(entries, func(e entry) bool { return e.RestoredInto == dir })
		return address >= 0 && slices.ContainsFunc(entries[address:], func(e entry) bool { return !has[e.ID] })
	})
}

// backedUpWithout reports whether another data folder's server has taken a backup since the last restore into dir.
func (r *Reconciler) backedUpWithout(dir string) bool {
	var restoredAt int64
	for _, e := range slices.Concat(r.files...) {
		if e.RestoredInto == dir {
			restoredAt = max(restoredAt, e.RestoredAt)
		}
	}
	return slices.ContainsFunc(r.backupsSeen(), func(h Header) bool {
		return h.DataDir != dir && h.TakenAt.UnixMilli() > restoredAt && !h.TakenAt.After(r.Now) // a future date is a wrong clock's
	})
}

// backupsSeen returns the headers of the backup that is being restored, and of the scheduled backups in the searched folders.
func (r *Reconciler) backupsSeen() []Header {
	headers := []Header{r.File.Header}
	for _, place := range r.Report.Searched {
		files, _ := os.ReadDir(place) // readPlace has reported it
		for _, file := range files {
			if !strings.HasPrefix(file.Name(), backupPrefix(r.format.installationID)) {
				continue
			}
			if other, err := Open(filepath.Join(place, file.Name())); err == nil {
				headers = append(headers, other.Header)
				_ = other.Close()
			}
		}
	}
	return headers
}
