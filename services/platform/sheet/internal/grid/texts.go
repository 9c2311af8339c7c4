package grid

import (
	"hash/maphash"
	"strings"
	"unicode/utf8"
)

const sharedPerPage = 1024

var recentSeed = maphash.MakeSeed()

type texts struct {
	// recent lets the rows of a class hold one copy of their school's name.
	recent [4096]string
	// pages hold the shared texts. Unlike one list, they grow without being copied.
	pages [][]string
}

// Keep returns a copy of text, which counts against the limits.
func (b *Book) Keep(text []byte) string {
	const allocationUnit = 8
	if len(text) == 0 {
		return ""
	}
	slot := &b.texts.recent[maphash.Bytes(recentSeed, text)%uint64(len(b.texts.recent))]
	if *slot == string(text) {
		return *slot
	}
	if !b.Reserve(len(text) + allocationUnit) {
		return ""
	}
	*slot = strings.ToValidUTF8(strings.ReplaceAll(string(text), "\x00", ""), "\uFFFD")
	return *slot
}

// Share adds to the texts that cells name by their index.
func (b *Book) Share(text []byte) {
	if len(text) > utf8.UTFMax*maxCharacters {
		b.FailLongCell(0)
	}
	if !b.Reserve(cellBytes) {
		return
	}
	t := &b.texts
	if len(t.pages) == 0 || len(t.pages[len(t.pages)-1]) == sharedPerPage {
		t.pages = append(t.pages, make([]string, 0, sharedPerPage))
	}
	last := &t.pages[len(t.pages)-1]
	*last = append(*last, b.Keep(text))
}

func (t *texts) shared(index int) (string, bool) {
	page, place := index/sharedPerPage, index%sharedPerPage
	if index < 0 || page >= len(t.pages) || place >= len(t.pages[page]) {
		return "", false
	}
	return t.pages[page][place], true
}
