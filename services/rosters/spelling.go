package rosters

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"daka/services/input"
	"daka/services/secret"
	"daka/services/store"
)

// The longest values of a roster, in characters.
const (
	maxSchool = 80
	maxClass  = 40
	maxNumber = 40
	maxName   = 60
)

const maskedPrefix = "****"

var (
	nationalID   = regexp.MustCompile(`^[A-Z]?\d{17}[\dX]$`)
	decimalZeros = regexp.MustCompile(`^(\d+)\.0+$`)
)

// tidyChinese takes out the spaces that pad 李　昊 to the width of a longer name,
// and writes the dot of 阿依古丽·买买提 one way.
func tidyChinese(text string) string {
	if input.IsPlain(text) {
		return text
	}
	runes := []rune(input.Tidy(text))
	kept := make([]rune, 0, len(runes))
	joins := func(r rune) bool { return unicode.Is(unicode.Han, r) || strings.ContainsRune("·•・‧∙", r) }
	for i, r := range runes {
		between := i > 0 && i < len(runes)-1 && joins(runes[i-1]) && joins(runes[i+1])
		switch {
		case between && r == ' ':
		case strings.ContainsRune("•・‧∙", r), between && strings.ContainsRune(".．", r):
			kept = append(kept, '·')
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			kept = append(kept, narrow(r))
		default:
			kept = append(kept, r)
		}
	}
	return string(kept)
}

func narrow(r rune) rune {
	if r <= unicode.MaxASCII || input.IsCommonChinese(r) {
		return r
	}
	if folded := width.LookupRune(r).Folded(); folded != 0 {
		return folded
	}
	return r
}

// Folded is equal for two spellings of one school, class, number or name.
func Folded(text string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' {
			return -1
		}
		return unicode.ToLower(narrow(r))
	}, text)
}

// protectNumber returns a student number as it may be stored. A national ID is kept only as its
// last four, and a keyed hash that matches it again.
func protectNumber(keys *secret.Keys, typed string) (number, hash string) {
	number = input.Narrow(typed)
	if strings.HasSuffix(number, "0") && strings.Contains(number, ".") {
		number = decimalZeros.ReplaceAllString(number, "$1")
	}
	const idLength, hashBytes = 18, 16
	if len(number) < idLength {
		return number, ""
	}
	id := strings.ToUpper(strings.NewReplacer(" ", "", "-", "").Replace(number))
	if !nationalID.MatchString(id) {
		return number, ""
	}
	return maskedPrefix + id[len(id)-4:], hex.EncodeToString(keys.Hash("national id", id)[:hashBytes])
}

// SchoolsMatching keeps the schools whose district and name hold a text, however it is spelt.
func SchoolsMatching(schools []store.School, text string) []store.School {
	wanted := Folded(text)
	return slices.DeleteFunc(schools, func(school store.School) bool {
		return !strings.Contains(Folded(school.District+" "+school.Name), wanted)
	})
}
