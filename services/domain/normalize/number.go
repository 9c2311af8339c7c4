package normalize

import (
	"encoding/hex"
	"regexp"
	"strings"

	"daka/services/platform/input"
	"daka/services/platform/secret"
)

const maskedPrefix = "****"

var (
	nationalID   = regexp.MustCompile(`^[A-Z]?\d{17}[\dX]$`)
	decimalZeros = regexp.MustCompile(`^(\d+)\.0+$`)
)

// Number returns a student number as it may be stored. Of a national ID it keeps only the last four characters, and a keyed hash by
// which the ID can be matched again.
func Number(keys *secret.Keys, typed string) (number, hash string) {
	number = input.Narrow(typed)
	if strings.HasSuffix(number, "0") && strings.Contains(number, ".") {
		number = decimalZeros.ReplaceAllString(number, "$1")
	}
	const idLength, hashBytes = 18, 16
	if len(number) < idLength {
		return number, ""
	}
	id := strings.ToUpper(strings.ReplaceAll(strings.ReplaceAll(number, " ", ""), "-", ""))
	if !nationalID.MatchString(id) {
		return number, ""
	}
	return maskedPrefix + id[len(id)-4:], hex.EncodeToString(keys.Hash("national id", id)[:hashBytes])
}

// IsMasked reports whether a number is only the last four characters of a national ID.
func IsMasked(number string) bool { return strings.HasPrefix(number, maskedPrefix) }

// NumberKey is equal for two spellings of one number, such as 7 and 07. It is empty for no number.
func NumberKey(number, hash string) string {
	if hash != "" {
		return hash
	}
	key := Folded(number)
	for len(key) > 1 && key[0] == '0' {
		key = key[1:]
	}
	return key
}
