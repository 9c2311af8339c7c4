package normalize

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mozillazg/go-pinyin"
)

// Likeness says how similar two names are.
type Likeness int

// The degrees of likeness, in order.
const (
	Unlike     Likeness = iota
	Homophone           // the same sounds, with no character in common
	OneTypo             // one typo apart, as the names of two siblings may also be
	SoundAlike          // the same sounds, the same words in another order, or a remark added
	Alike
)

// CompareNames says how similar two names are. In a name of two characters, one different character is no typo unless it sounds the
// same.
func CompareNames(first, second string) Likeness {
	a, b := []rune(Folded(first)), []rune(Folded(second))
	switch {
	case slices.Equal(a, b):
		return Alike
	case slices.Equal(sortedWords(first), sortedWords(second)), Same(withoutRemark(first), second), Same(first, withoutRemark(second)):
		return SoundAlike
	case slices.EqualFunc(a, b, soundAlike):
		if !strings.ContainsAny(string(a), string(b)) {
			return Homophone
		}
		return SoundAlike
	case max(len(a), len(b)) >= 3 && oneEditApart(a, b):
		return OneTypo
	default:
		return Unlike
	}
}

func sortedWords(name string) []string {
	between := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return slices.Sorted(strings.FieldsFuncSeq(strings.ToLower(standardised(name)), between))
}

// southern drops the distinctions in pinyin that many typists from the south don't hear.
var southern = strings.NewReplacer("zh", "z", "ch", "c", "sh", "s", "ing", "in", "eng", "en")

func soundAlike(a, b rune) bool {
	if a == b {
		return true
	}
	sounds := func(r rune) []string {
		readings := pinyin.SinglePinyin(r, pinyin.Args{Style: pinyin.Normal})
		for i, reading := range readings {
			readings[i] = southern.Replace(reading)
		}
		return readings
	}
	first := sounds(a)
	return len(first) > 0 && slices.Equal(first, sounds(b))
}

// oneEditApart allows one character to be added, dropped or changed, or two neighbours to be swapped.
func oneEditApart(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
