package secret

import (
	"crypto/aes"
	"crypto/rand"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Fifteen characters from 23 make 67 bits. The alphabet leaves out 0 O, 1 I L, 2 Z, 5 S, 8 B and U V.
const (
	codeAlphabet = "34679ACDEFGHJKMNPQRTWXY"
	codeLength   = 15
	codeGroup    = 5
)

// Code is a student's sign-in code, in capitals and without dashes.
type Code string

// NewCode returns a random code.
func NewCode() Code { return Code(Readable(codeLength)) }

// Readable returns random text that is easy to copy by hand.
func Readable(length int) string {
	const unbiased = 256 - 256%len(codeAlphabet)
	text, random := make([]byte, 0, length), make([]byte, length)
	for len(text) < length {
		rand.Read(random)
		for _, b := range random {
			if int(b) < unbiased && len(text) < length {
				text = append(text, codeAlphabet[int(b)%len(codeAlphabet)])
			}
		}
	}
	return string(text)
}

// ParseCode reads a code as typed: in any case or width, with any spaces and dashes.
func ParseCode(typed string) (Code, bool) {
	code, ok := ParseReadable(typed, codeLength)
	return Code(code), ok
}

// ParseReadable is like ParseCode, for any text that Readable made.
func ParseReadable(typed string, length int) (string, bool) {
	code := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Dash, unicode.Cf) || r == '_' || r == 'ー' {
			return -1
		}
		return unicode.ToUpper(r)
	}, width.Fold.String(typed))
	return code, len(code) == length && strings.Trim(code, codeAlphabet) == ""
}

// Printed returns the code in groups, as slips show it.
func (c Code) Printed() string {
	return string(c[:codeGroup] + "-" + c[codeGroup:2*codeGroup] + "-" + c[2*codeGroup:])
}

// Encrypt encrypts a code for storage. A code is random and fits one cipher block, so it needs no
// nonce, and the same value serves both to find a student and to print the code again.
func (k *Keys) Encrypt(code Code) []byte {
	block := make([]byte, aes.BlockSize)
	copy(block, code)
	k.codes.Encrypt(block, block)
	return block
}

// Decrypt reverses Encrypt.
func (k *Keys) Decrypt(encrypted []byte) Code {
	block := make([]byte, aes.BlockSize)
	copy(block, encrypted)
	k.codes.Decrypt(block, block)
	return Code(block[:codeLength])
}
