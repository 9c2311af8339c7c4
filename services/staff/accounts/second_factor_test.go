package accounts

import (
	"strings"
	"testing"

	"github.com/pquerna/otp"
)

func TestAnAuthenticatorReadsAnySitesName(t *testing.T) {
	t.Parallel()
	const email = "li+daka@example.com"
	for name, c := range map[string]struct{ site, issuer string }{
		"an ampersand":       {site: "Read & Grow", issuer: "Read & Grow"},
		"a colon":            {site: "晚报:教育", issuer: "晚报 教育"},
		"an address's marks": {site: "100% A+? #1 a/b", issuer: "100% A+? #1 a/b"},
		"a parameter":        {site: "a&secret=b", issuer: "a&secret=b"},
	} {
		t.Run(name, func(t *testing.T) {
			authenticator, err := NewAuthenticator(c.site, email, "")
			if err != nil {
				t.Fatal(err)
			}
			key, err := otp.NewKeyFromURL(authenticator.URL)
			if err != nil {
				t.Fatal(err)
			}
			if key.Issuer() != c.issuer || key.AccountName() != email || strings.ContainsAny(authenticator.URL, " +") {
				t.Errorf("%s names %q and %q", authenticator.URL, key.Issuer(), key.AccountName())
			}
			if key.Secret() != authenticator.Secret || !validSecret.MatchString(key.Secret()) {
				t.Errorf("%s has the secret %q, want %q", authenticator.URL, key.Secret(), authenticator.Secret)
			}
		})
	}
}
