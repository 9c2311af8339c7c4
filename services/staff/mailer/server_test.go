//go:build unix

package mailer_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"strings"
	"testing"

	gomail "github.com/wneessen/go-mail"

	"daka/services"
	"daka/services/testkit/apptest"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
	"daka/services/testkit/testenv/mailbox"
)

// providerHost stands for a server on another machine. dialOnly leads it to loopback.
const providerHost = "mail.test"

func dialOnly(box *mailbox.Server) gomail.Option {
	return gomail.WithDialContextFunc(func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, box.Address())
	})
}

// providerTLS returns a server's configuration, and the option that trusts its certificate.
func providerTLS(t *testing.T) (*tls.Config, gomail.Option) {
	file := daemon.Certificate(t, providerHost)
	certificate, err := tls.LoadX509KeyPair(file, file)
	testenv.Must(t, err)
	roots := x509.NewCertPool()
	roots.AddCert(certificate.Leaf)
	return &tls.Config{Certificates: []tls.Certificate{certificate}},
		gomail.WithTLSConfig(&tls.Config{RootCAs: roots, ServerName: providerHost})
}

func TestAPasswordIsSentOnlyOverTrustedSTARTTLS(t *testing.T) {
	t.Parallel()
	secure, trust := providerTLS(t)
	for name, c := range map[string]struct {
		tls      *tls.Config
		password string
		options  []gomail.Option
		fault    string
	}{
		"trusted":        {tls: secure, password: "p%40ss", options: []gomail.Option{trust}},
		"wrong password": {tls: secure, password: "wrong", options: []gomail.Option{trust}, fault: "535"},
		"untrusted":      {tls: secure, password: "p%40ss", fault: "certificate"},
		"not offered":    {password: "p%40ss", fault: "STARTTLS"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := fixtureWith(apptest.Open(t, apptest.Stores{}), mailbox.StartWith(t, mailbox.Habits{TLS: c.tls}))
			f.connect(f.App, "smtp://daka:"+c.password+"@"+providerHost, append(c.options, dialOnly(f.box))...)
			err := f.Mailer.Send(f.Ctx)
			if c.fault == "" {
				if mail := f.expect("wu", "zheng", "zhou")[0]; err != nil || !mail.Encrypted {
					t.Errorf("got %v, and %+v", err, mail)
				}
				return
			}
			if progress := f.progress(); progress.Waiting != 3 || !strings.Contains(progress.Fault, c.fault) {
				t.Errorf("%d wait for %q", progress.Waiting, progress.Fault)
			}
		})
	}
}

func TestSMTPSEncryptsFromTheStartAndChecksTheCertificate(t *testing.T) {
	t.Parallel()
	secure, trust := providerTLS(t)
	f := fixtureWith(apptest.Open(t, apptest.Stores{}), mailbox.StartWith(t, mailbox.Habits{TLS: secure, Implicit: true}))
	address := "smtps://daka:p%40ss@" + f.box.Address()
	f.connect(f.App, address)
	if err := f.Mailer.Send(f.Ctx); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("an untrusted server gave %v", err)
	}
	f.connect(f.App, address, trust)
	f.secondsToSend(3)
	if mail := f.expect("wu", "zheng", "zhou")[0]; !mail.Encrypted {
		t.Errorf("got %+v", mail)
	}
}

func TestSigningInFindsTheMechanismThatWorks(t *testing.T) {
	t.Parallel()
	secure, _ := providerTLS(t)
	for name, habits := range map[string]mailbox.Habits{
		"NTLM is only offered":  {TLS: secure, Offers: []string{"NTLM", "LOGIN"}, Accepts: "LOGIN"},
		"PLAIN is only offered": {TLS: secure, Offers: []string{"PLAIN", "LOGIN"}, Accepts: "LOGIN"},
		"LOGIN without TLS":     {Offers: []string{"LOGIN"}, Accepts: "LOGIN"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := fixtureWith(apptest.Open(t, apptest.Stores{}), mailbox.StartWith(t, habits))
			f.Must(f.Mailer.Send(f.Ctx))
			f.expect("wu", "zheng", "zhou")
		})
	}
}

func TestTheGreetingNamesTheSite(t *testing.T) {
	t.Parallel()
	for origin, want := range map[string]string{
		"https://daka.example.com:8443": "daka.example.com",
		"https://打卡.example":            "xn--hlrr16a.example",
		"http://192.0.2.1":              "[192.0.2.1]",
		"http://[2001:db8::1]:8080":     "[IPv6:2001:db8::1]",
	} {
		t.Run(origin, func(t *testing.T) {
			f := newFixture(t, apptest.Open(t, apptest.Stores{}))
			f.Reopen(func(c *services.Config) { c.Mail.Origin = origin })
			f.Must(f.Mailer.Send(f.Ctx))
			if got := f.expect("wu", "zheng", "zhou")[0].Greeting; got != want {
				t.Errorf("greets as %q, want %q", got, want)
			}
		})
	}
}
