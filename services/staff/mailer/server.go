package mailer

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/netip"
	"net/textproto"
	"net/url"
	"slices"
	"strconv"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"
	"golang.org/x/net/idna"
)

// Server is the mail server that Daka sends through.
type Server struct {
	host        string
	options     []mail.Option
	hasPassword bool
	from        *netmail.Address
}

// NewServer reads smtp://[USER:PASSWORD@]HOST[:PORT] or smtps://…, and the sender's address. It doesn't connect.
// smtp:// requires STARTTLS, except on loopback or with ?tls=off.
func NewServer(address, from string) (*Server, error) {
	sender, err := netmail.ParseAddress(from)
	if err != nil {
		return nil, fmt.Errorf("--mail-from: %q isn't an address such as daka@example.com", from)
	}
	// The address may hold a password, so no error repeats it.
	malformed := errors.New("--smtp: give smtp://USER:PASSWORD@HOST:PORT or smtps://…, with any @ : / ? # % in the password percent-encoded")
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "smtp" && parsed.Scheme != "smtps" || parsed.Hostname() == "" ||
		parsed.RawQuery != "" && parsed.RawQuery != "tls=off" {
		return nil, malformed
	}
	port, options := transport(parsed)
	number, _ := strconv.Atoi(cmp.Or(parsed.Port(), port)) // WithPort refuses an invalid port
	// Some providers follow their reply to RSET with stray bytes, and a failed NOOP would hide the server's reason.
	options = append(options, mail.WithPort(number), mail.WithTimeout(replyTimeout), mail.WithoutRset(), mail.WithoutNoop())
	password, hasPassword := parsed.User.Password()
	if hasPassword {
		// The library's own first choice is NTLM, which providers offer and then refuse.
		// The NoEnc variants leave it to transport whether the connection must be encrypted.
		options = append(options, mail.WithUsername(parsed.User.Username()), mail.WithPassword(password),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc))
	}
	if _, err := mail.NewClient(parsed.Hostname(), options...); err != nil {
		return nil, malformed
	}
	return &Server{host: parsed.Hostname(), options: options, hasPassword: hasPassword, from: sender}, nil
}

// transport returns the default port of a server's address, and how the connection is encrypted.
func transport(server *url.URL) (port string, options []mail.Option) {
	switch {
	case server.Scheme == "smtps":
		return "465", []mail.Option{mail.WithSSL()}
	case server.RawQuery == "tls=off":
		return "25", []mail.Option{mail.WithTLSPolicy(mail.NoTLS)}
	case server.Hostname() == "localhost" || net.ParseIP(server.Hostname()).IsLoopback():
		// A relay may take a password only after STARTTLS, and no authority certifies a loopback address.
		unverified := &tls.Config{InsecureSkipVerify: true} //nolint:gosec // the connection doesn't leave the machine
		return "25", []mail.Option{mail.WithTLSPolicy(mail.TLSOpportunistic), mail.WithTLSConfig(unverified)}
	default:
		return "587", []mail.Option{mail.WithTLSPolicy(mail.TLSMandatory)}
	}
}

// connection is one signed-in SMTP session.
type connection struct {
	client  *mail.Client
	session *smtp.Client
}

// connect greets the server with the host name of origin, and signs in. If signing in is refused, it tries again with LOGIN.
func (s *Server) connect(ctx context.Context, origin string) (*connection, error) {
	name, err := greetingName(origin)
	if err != nil {
		return nil, fmt.Errorf("naming the site for EHLO: %w", err)
	}
	opened, err := s.dial(ctx, mail.WithHELO(name))
	if reply, refused := errors.AsType[*textproto.Error](err); !refused || reply.Code < 500 || !s.hasPassword {
		return opened, err
	}
	if opened, loginErr := s.dial(ctx, mail.WithHELO(name), mail.WithSMTPAuth(mail.SMTPAuthLoginNoEnc)); loginErr == nil {
		return opened, nil
	}
	return nil, err
}

func (s *Server) dial(ctx context.Context, options ...mail.Option) (*connection, error) {
	client, err := mail.NewClient(s.host, slices.Concat(s.options, options)...)
	if err != nil {
		return nil, err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return nil, err
	}
	return &connection{client: client, session: session}, nil
}

// greetingName returns the site's domain or address literal. Strict servers refuse the machine's bare name in EHLO.
func greetingName(origin string) (string, error) {
	site, err := url.Parse(origin)
	if err != nil {
		return "", err
	}
	switch address, _ := netip.ParseAddr(site.Hostname()); {
	case address.Is4():
		return "[" + address.String() + "]", nil
	case address.Is6():
		return "[IPv6:" + address.String() + "]", nil
	default:
		return idna.ToASCII(site.Hostname())
	}
}

// close ends the session. Its errors don't matter, as each mail's outcome is already recorded.
func (c *connection) close() {
	_ = c.session.Quit()
	_ = c.session.Close()
}
