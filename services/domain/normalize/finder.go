package normalize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mozillazg/go-pinyin"
)

// Finder finds typed words in names: 青禾, qinghe and qhxx are all in 青禾小学. Every reading of a character counts, so both changan
// and zhangan are in 长安. The zero Finder is ready for use by one goroutine.
type Finder struct {
	spellings map[rune][]string // pinyin is slow to look up, and names share most of their characters
}

var typedPinyin = strings.NewReplacer("ü", "v", "'", "", "’", "")

// Contains reports whether a word spells consecutive characters of a name. Its last syllable may be unfinished.
func (f *Finder) Contains(name, word string) bool {
	word = typedPinyin.Replace(Folded(word))
	if word == "" {
		return false
	}
	var spelt, next []int // how many bytes of the word each attempt has matched so far
	for _, character := range typedPinyin.Replace(Folded(name)) {
		spelt, next = append(spelt, 0), next[:0]
		for _, spelling := range f.spellingsOf(character) {
			for _, length := range spelt {
				if strings.HasPrefix(spelling, word[length:]) {
					return true
				}
				if strings.HasPrefix(word[length:], spelling) && !slices.Contains(next, length+len(spelling)) {
					next = append(next, length+len(spelling))
				}
			}
		}
		spelt, next = next, spelt
	}
	return false
}

// spellingsOf lists the ways to type a character: itself, each reading, each reading's initial, and the digit of a numeral.
func (f *Finder) spellingsOf(character rune) []string {
	if spellings, known := f.spellings[character]; known {
		return spellings
	}
	spellings := []string{string(character)}
	for _, reading := range pinyin.SinglePinyin(character, pinyin.Args{Style: pinyin.Normal, Heteronym: true}) {
		spellings = append(spellings, reading, reading[:1], strings.ReplaceAll(reading, "v", "u"))
		if len(reading) > 2 && reading[1] == 'h' {
			spellings = append(spellings, reading[:2]) // zh, ch or sh
		}
	}
	if at := slices.Index([]rune(chineseDigits), character); at >= 0 {
		spellings = append(spellings, strconv.Itoa(at+1))
	}
	if f.spellings == nil {
		f.spellings = map[rune][]string{}
	}
	f.spellings[character] = spellings
	return spellings
}
