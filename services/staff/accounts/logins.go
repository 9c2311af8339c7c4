package accounts

import (
	"net/mail"
	"strings"

	"daka/services/domain/normalize"
	"daka/services/platform/input"
)

// normalizeLogin returns the stored form of a login, which is the email address or the mobile number that names an account.
func normalizeLogin(typed string) string {
	if number, ok := normalize.Mobile(typed); ok && !strings.ContainsAny(typed, "@＠") {
		return number
	}
	return strings.ToLower(input.Narrow(typed))
}

// ReadLogin validates and normalises an email address or a mobile number. Its problems name the form field "email".
func ReadLogin(check *input.Checker, typed string) string {
	const maxEmail = 254
	login := normalizeLogin(typed)
	if strings.Contains(login, "@") {
		if parsed, err := mail.ParseAddress(login); err != nil || parsed.Address != login || len(login) > maxEmail {
			check.Fail("email", "bad_email")
		}
		return login
	}
	switch found := normalize.PhonesIn(login); {
	case len(found.Mobiles) == 1 && found.Mobiles[0] == login:
	case found.Mistyped || found.Rounded:
		check.Fail("email", "bad_mobile")
	default:
		check.Fail("email", "bad_login")
	}
	return login
}
