package mailer

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"

	"github.com/wneessen/go-mail"
)

// Server is the mail server that Daka sends through.
type Server struct {
	client *mail.Client
	from   *netmail.Address
}

// NewServer reads smtp://[USER:PASSWORD@]HOST[:PORT] or smtps://…, and the sender's address. It doesn't connect.
// smtp:// insists on STARTTLS, except on this machine or with ?tls=off.
func NewServer(address, from string) (*Server, error) {
	sender, err := netmail.ParseAddress(from)
	if err != nil {
		return nil, fmt.Errorf("--mail-from: %q isn't an address such as daka@example.com", from)
	}
	// The address may hold a password, so no error repeats it.
	malformed := errors.New("--smtp: give smtp://USER:PASSWORD@HOST:PORT or smtps://…, with any @ : / ? # % in the password percent-encoded")
	server, err := url.Parse(address)
	if err != nil || server.Scheme != "smtp" && server.Scheme != "smtps" || server.Hostname() == "" ||
		server.RawQuery != "" && server.RawQuery != "tls=off" {
		return nil, malformed
	}
	port, security, auth := "587", mail.WithTLSPolicy(mail.TLSMandatory), mail.SMTPAuthAutoDiscover
	switch {
	case server.Scheme == "smtps":
		port, security = "465", mail.WithSSL()
	case server.RawQuery == "tls=off" || server.Hostname() == "localhost" || net.ParseIP(server.Hostname()).IsLoopback():
		port, security, auth = "25", mail.WithTLSPolicy(mail.NoTLS), mail.SMTPAuthPlainNoEnc
	}
	number, _ := strconv.Atoi(cmp.Or(server.Port(), port)) // WithPort refuses what isn't one
	options := []mail.Option{security, mail.WithPort(number), mail.WithTimeout(replyTimeout)}
	if password, given := server.User.Password(); given {
		options = append(options, mail.WithSMTPAuth(auth), mail.WithUsername(server.User.Username()), mail.WithPassword(password))
	}
	client, err := mail.NewClient(server.Hostname(), options...)
	if err != nil {
		return nil, malformed
	}
	return &Server{client, sender}, nil
}
