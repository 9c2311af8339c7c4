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
			o := officeWith(apptest.Open(t, apptest.Stores{}), mailbox.StartWith(t, mailbox.Habits{TLS: c.tls}))
			o.connect(o.App, "smtp://daka:"+c.password+"@"+providerHost, append(c.options, dialOnly(o.box))...)
			err := o.Mailer.Send(o.Ctx)
			if c.fault == "" {
				if mail := o.expect("wu", "zheng", "zhou")[0]; err != nil || !mail.Encrypted {
					t.Errorf("got %v, and %+v", err, mail)
				}
				return
			}
			if progress := o.progress(); progress.Waiting != 3 || !strings.Contains(progress.Fault, c.fault) {
				t.Errorf("%d wait for %q", progress.Waiting, progress.Fault)
			}
		})
	}
}

func TestSMTPSEncryptsFromTheStartAndChecksTheCertificate(t *testing.T) {
	t.Parallel()
	secure, trust := providerTLS(t)
	o := officeWith(apptest.Open(t, apptest.Stores{}), mailbox.StartWith(t, mailbox.Habits{TLS: secure, Implicit: true}))
	address := "smtps://daka:p%40ss@" + o.box.Address()
	o.connect(o.App, address)
	if err := o.Mailer.Send(o.Ctx); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("an untrusted server gave %v", err)
	}
	o.connect(o.App, address, trust)
	o.secondsToSend(3)
	if mail := o.expect("wu", "zheng", "zhou")[0]; !mail.Encrypted {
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
			o := officeWith(apptest.Open(t, apptest.Stores{}), mailbox.StartWith(t, habits))
			o.Must(o.Mailer.Send(o.Ctx))
			o.expect("wu", "zheng", "zhou")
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
		o := newOffice(t, apptest.Open(t, apptest.Stores{}))
		o.Reopen(func(c *services.Config) { c.Mail.Origin = origin })
		o.Must(o.Mailer.Send(o.Ctx))
		if got := o.expect("wu", "zheng", "zhou")[0].Greeting; got != want {
			t.Errorf("%s greets as %q, want %q", origin, got, want)
		}
	}
}
