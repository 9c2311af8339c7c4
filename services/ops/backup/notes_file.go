package backup

import (
	"bytes"
	"crypto/hmac"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"daka/services/platform/secret"
	"daka/services/storage/store"
)

const notesPrefix, notesSuffix = "notes-", ".jsonl"

// notesFormat reads and writes the files that mirror one installation's restore notes. Each line is signed,
// so that neither a damaged id nor another installation's line can have the wrong child deleted.
type notesFormat struct {
	keys           *secret.Keys
	installationID string
}

// entry is the content of one line. Each file begins with an empty entry, whose signature identifies the installation.
type entry struct {
	store.RestoreNote `json:"note,omitzero"`
	// Database is a hash of the location of the database that stored the note.
	Database []byte `json:"database,omitempty"`
	// RestoredInto is a forwarding entry: the data folder that a restore went into, where later notes are written.
	RestoredInto string `json:"restored_into,omitempty"`
	// RestoredAt is when that restore ran.
	RestoredAt int64 `json:"restored_at,omitempty"`
}

type signedLine struct {
	Entry     json.RawMessage `json:"entry"`
	Signature []byte          `json:"signature"`
}

func (f notesFormat) pathIn(dir string) string {
	return filepath.Join(dir, notesPrefix+f.installationID+notesSuffix)
}

func (f notesFormat) sign(text []byte) []byte {
	return f.keys.Hash("restore notes", f.installationID+" "+string(text))[:12]
}

// read returns a file's entries, and counts the lines that are torn, damaged or another installation's.
func (f notesFormat) read(path string) (entries []entry, unreadable int, err error) {
	content, err := os.ReadFile(path)
	for text := range bytes.Lines(content) {
		var line signedLine
		var e entry
		switch {
		case len(bytes.TrimSpace(text)) == 0:
		case json.Unmarshal(text, &line) != nil, !hmac.Equal(line.Signature, f.sign(line.Entry)), json.Unmarshal(line.Entry, &e) != nil:
			unreadable++
		default:
			entries = append(entries, e)
		}
	}
	return entries, unreadable, err
}

// append adds entries to a file, which it creates if need be, and returns once they are on disk.
// It writes once, so that the lines of several processes don't mix.
func (f notesFormat) append(path string, entries []entry) (err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if last := []byte{0}; info.Size() == 0 {
		entries = append([]entry{{}}, entries...)
		defer syncFolder(filepath.Dir(path))
	} else if _, err := file.ReadAt(last, info.Size()-1); err != nil || last[0] != '\n' {
		text.WriteByte('\n') // a torn line must not swallow the next one
	}
	for _, e := range entries {
		encoded, err := json.Marshal(e)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(&text).Encode(signedLine{Entry: encoded, Signature: f.sign(encoded)}); err != nil {
			return err
		}
	}
	if _, err := file.Write(text.Bytes()); err != nil {
		return err
	}
	return file.Sync()
}
