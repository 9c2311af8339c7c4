package accounts

import (
	"context"
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mozillazg/go-pinyin"
	"github.com/trustelem/zxcvbn"
	"golang.org/x/text/unicode/norm"

	"daka/services/domain/model"
	"daka/services/platform/problem"
)

const (
	minPassword = 10
	maxPassword = 200
	// minGuesses lies between zxcvbn's estimates for three common parts, as in zhangwei123, and for ten random characters.
	minGuesses = 1e9
	// maxEstimatedLength bounds the estimate's time, which grows faster than the square of the length.
	maxEstimatedLength = 48
)

// commonPasswords lists frequent parts of Chinese passwords that zxcvbn's English lists lack, the likeliest first.
//
//go:embed common_passwords.txt
var commonPasswords string

// checkPassword refuses a new password that is easy to guess for someone who knows its owner's login, name and numbers.
func checkPassword(ctx context.Context, password, login, name string, contacts ...model.Contact) error {
	if length := utf8.RuneCountInString(password); length < minPassword || length > maxPassword {
		return problem.InField("password", "password_length", "Min", minPassword, "Max", maxPassword)
	}
	if holdsOwnNumber(password, login, contacts) {
		return problem.InField("password", "password_own_number")
	}
	if err := hashing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer hashing.Release(1)
	ascii := romanized(password)
	known := slices.Concat(ownWords(login, name), strings.Fields(commonPasswords))
	if zxcvbn.PasswordStrength(ascii[:min(len(ascii), maxEstimatedLength)], known).Guesses < minGuesses {
		return problem.InField("password", "password_weak")
	}
	return nil
}

// holdsOwnNumber reports whether a password contains one of its owner's numbers, however its digits are grouped.
func holdsOwnNumber(password, login string, contacts []model.Contact) bool {
	const localNumber = 7
	var numbers []string
	if model.IsMobile(login) {
		numbers = []string{login}
	}
	for _, contact := range contacts {
		numbers = append(numbers, contact.Numbers...)
	}
	digits := func(text string) string { return notDigit.ReplaceAllString(norm.NFKC.String(text), "") }
	return slices.ContainsFunc(numbers, func(number string) bool {
		return len(digits(number)) >= localNumber && strings.Contains(digits(password), digits(number))
	})
}

var notDigit = regexp.MustCompile(`\D`)

// ownWords lists the forms in which an email address and a name turn up in passwords: whole, in parts, and in pinyin.
func ownWords(email, name string) []string {
	local, domain, _ := strings.Cut(email, "@")
	words := []string{email, local, "@" + domain, domain}
	parts := strings.FieldsFunc(romanized(name), func(r rune) bool { return !unicode.IsLetter(r) })
	if syllables := pinyin.LazyPinyin(name, pinyin.NewArgs()); len(syllables) > 0 {
		parts = syllables
	}
	if len(parts) > 0 {
		var initials string
		for _, part := range parts {
			initials += part[:1]
		}
		rest := strings.Join(parts[1:], "")
		words = append(words, romanized(name), parts[0]+rest, rest+parts[0], rest, initials)
	}
	return slices.Concat(words, parts, strings.FieldsFunc(email, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}

// romanized converts text to ASCII, since zxcvbn counts bytes and would rate any few Chinese characters as strong.
// Chinese characters become pinyin, and any other non-ASCII character becomes one letter.
func romanized(text string) string {
	var ascii strings.Builder
	for _, r := range norm.NFKC.String(text) {
		switch readings := pinyin.SinglePinyin(r, pinyin.Args{Style: pinyin.Normal}); {
		case r < utf8.RuneSelf:
			ascii.WriteRune(r)
		case len(readings) > 0:
			ascii.WriteString(readings[0])
		default:
			ascii.WriteRune('a' + r%('z'-'a'+1))
		}
	}
	return ascii.String()
}
