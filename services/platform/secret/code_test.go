package secret

import (
	"bytes"
	"math"
	"strings"
	"testing"
)

func TestCodesAreLongRandomAndFreeOfLookAlikes(t *testing.T) {
	codes, used := map[Code]bool{}, map[rune]bool{}
	for range 1000 {
		code := NewCode()
		if parsed, ok := ParseCode(code.Printed()); !ok || parsed != code || codes[code] {
			t.Fatalf("%s is repeated, or reads back as %s", code, parsed)
		}
		if strings.ContainsAny(string(code), "0O1IL2Z5S8BUV") {
			t.Fatalf("%s holds a look-alike", code)
		}
		codes[code] = true
		for _, r := range code {
			used[r] = true
		}
	}
	if bits := float64(len(NewCode())) * math.Log2(float64(len(used))); bits < 60 {
		t.Errorf("a code has only %.1f bits", bits)
	}
}

func TestParseCodeForgivesTyping(t *testing.T) {
	for _, typed := range []string{
		"34679-ACDEF-GHJKM", "34679acdefghjkm", " 34679 acdef\tGHJKM\n", "３４６７９－ａｃｄｅｆ　ＧＨＪＫＭ",
		"34679——ACDEFーGHJKM", "\ufeff34679_ACDEF\u200bGHJKM",
	} {
		if code, ok := ParseCode(typed); !ok || code != "34679ACDEFGHJKM" {
			t.Errorf("%q reads as %q, %v", typed, code, ok)
		}
	}
}

func TestParseCodeRefusesAWrongLengthOrCharacter(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{"", "34679-ACDEF-GHJK", "34679-ACDEF-GHJKMM", "34679-AC0EF-GHJKM", "34679-A码F-GHJKM"} {
		if _, ok := ParseCode(typed); ok {
			t.Errorf("%q is accepted", typed)
		}
	}
}

func TestOnlyTheSameSecretDecryptsACode(t *testing.T) {
	code := NewCode()
	encrypted := keysOf(t, "a").Encrypt(code)
	if got := keysOf(t, "a").Decrypt(encrypted); got != code {
		t.Errorf("decrypted %q, want %q", got, code)
	}
	if !bytes.Equal(encrypted, keysOf(t, "a").Encrypt(code)) {
		t.Error("encrypting again gives another value, so a student can't be found by code")
	}
	if bytes.Contains(encrypted, []byte(code[:codeGroup])) || keysOf(t, "b").Decrypt(encrypted) == code {
		t.Error("the code can be read without its secret")
	}
}
